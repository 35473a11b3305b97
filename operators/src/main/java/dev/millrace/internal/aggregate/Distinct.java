package dev.millrace.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Any aggregate over distinct arguments. Its one part is a struct of the aggregate's own parts, and
 * of the members that they summarize. A member holds its arguments and its own partial results, so
 * a merge can add just the members that are new.
 */
final class Distinct {
  private static final int SUMMARY = 0;
  private static final int MEMBERS = 1;

  private Distinct() {}

  static Decomposition of(Expressions sql, List<Expr> arguments, Decomposition plain) {
    List<Part> parts = plain.parts();
    List<Expr> partials = parts.stream().map(Part::ofOneRow).toList();
    Expr member = sql.key(Stream.concat(arguments.stream(), partials.stream()).toList());
    Expr one = Structs.of(Structs.of(partials), Structs.arrayOf(member));
    return new Decomposition(
        List.of(
            new Part(
                Aggregates.unlessNull(sql, arguments, one),
                () -> new Merger(parts),
                shelf -> new Store(shelf, parts))),
        stored -> {
          Expr summary = Structs.field(sql, stored.get(0), SUMMARY);
          return plain
              .result()
              .apply(
                  IntStream.range(0, parts.size())
                      .mapToObj(i -> Structs.field(sql, summary, i))
                      .toList());
        });
  }

  /** The parts of the members so far. */
  private static final class Summary {
    private final PartialResults partials;
    private final BytesBuilder bytes = new BytesBuilder();
    private final Row row = new Row();
    private final Row member = new Row();

    Summary(List<Part> parts) {
      partials = new PartialResults(parts);
    }

    void start(Row pair) {
      bytes.clear().append(pair.getRow(SUMMARY, row).bytes());
    }

    void addAll(Row members, int from) {
      for (int i = from; i < members.size(); i++) {
        Row merged = partials.merge(row(), members.getRow(i, member));
        bytes.clear().append(merged.bytes());
      }
    }

    Row row() {
      return row.wrap(bytes.view());
    }
  }

  private static final class Merger implements Combiner {
    private final Summary summary;
    private final Union union = new Union();
    private final RowWriter merged = new RowWriter();
    private final Row pair = new Row();
    private final Row members = new Row();

    Merger(List<Part> parts) {
      summary = new Summary(parts);
    }

    @Override
    public Value combine(Value earlier, Value later) {
      summary.start(earlier.getRow(pair));
      int known = pair.getRow(MEMBERS, members).size();
      pair.get(MEMBERS, earlier);
      later.getRow(pair).get(MEMBERS, later);
      union.combine(earlier, later).getRow(members);
      summary.addAll(members, known);
      return earlier.setRow(
          merged.start(2).setRow(SUMMARY, summary.row()).setRow(MEMBERS, members).finish());
    }
  }

  /** The handle is the summary, and the handle of the set in place of the members. */
  private static final class Store implements PartStore {
    private final SetStore set;
    private final Summary summary;
    private final RowWriter writer = new RowWriter();
    private final Row pair = new Row();
    private final Value setHandle = new Value();
    private final Value members = new Value();
    private final Value result = new Value();

    Store(Shelf shelf, List<Part> parts) {
      set = new SetStore(shelf);
      summary = new Summary(parts);
    }

    @Override
    public void prepare(@Nullable Value handle, Value partial) {
      partial.getRow(pair).get(MEMBERS, members);
      set.prepare(handle == null ? null : setHandle(handle), members);
      summary.start((handle == null ? partial : handle).getRow(pair));
      if (handle != null) {
        summary.addAll(set.fresh(), 0);
      }
    }

    @Override
    public Value add(@Nullable Value handle, Value partial) {
      return withSummary(set.add(handle == null ? null : setHandle(handle), members));
    }

    @Override
    public Value read(Value handle) {
      summary.start(handle.getRow(pair));
      return withSummary(set.read(setHandle(handle)));
    }

    @Override
    public Value readForResult(Value handle) {
      summary.start(handle.getRow(pair));
      return withSummary(null);
    }

    @Override
    public void remove(Value handle) {
      set.remove(setHandle(handle));
    }

    private Value setHandle(Value handle) {
      return requireNonNull(handle.getRow(pair).get(MEMBERS, setHandle));
    }

    private Value withSummary(@Nullable Value second) {
      return result.setRow(
          writer.start(2).setRow(SUMMARY, summary.row()).set(MEMBERS, second).finish());
    }
  }
}
