package dev.millrace.internal.aggregate;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.Ordering;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import java.util.List;

/**
 * The aggregates that pick rows: {@code first}, {@code last}, {@code min_by} and {@code max_by}.
 */
final class Picks {
  private static final int MOST_PICKS = 100_000;
  private static final int VALUE = 0;
  private static final int RANK = 1;

  private Picks() {}

  static Decomposition first(Arguments call) {
    return byArrival(call, (earlier, later) -> earlier);
  }

  static Decomposition last(Arguments call) {
    return byArrival(call, (earlier, later) -> later);
  }

  static Decomposition minBy(Arguments call) {
    return byRank(call, -1);
  }

  static Decomposition maxBy(Arguments call) {
    return byRank(call, 1);
  }

  private static Decomposition byArrival(Arguments call, Combiner pick) {
    if (call.ignoresNulls(false)) {
      return Decomposition.of(new Part(call.get(0), () -> pick));
    }
    // Inside a struct, a NULL is a value like any other.
    return unwrapped(call, new Part(Structs.of(call.get(0)), () -> pick));
  }

  private static Decomposition byRank(Arguments call, int direction) {
    DataType rank = TypeErrors.requireOrderable(call.function(), call.get(1).type());
    Expr pair = Structs.of(call.get(0), call.get(1));
    Expr ranked = call.sql().call("isnotnull", call.get(1));
    if (!call.has(2)) {
      return unwrapped(
          call, new Part(pair, () -> new Best(rank, direction)).onlyIf(call.sql(), ranked));
    }
    int count = (Integer) call.constant(2, AtomicType.INT);
    call.requireBetween("count", count, 1, MOST_PICKS);
    return unwrapped(
        call,
        Part.tiered(Structs.arrayOf(pair), () -> new Leaders(new Best(rank, direction), count))
            .onlyIf(call.sql(), ranked));
  }

  private static Decomposition unwrapped(Arguments call, Part part) {
    return new Decomposition(
        List.of(part), parts -> Structs.field(call.sql(), parts.get(0), VALUE));
  }

  /** Of equal ranks the later wins, as in Spark. */
  private static final class Best implements Combiner {
    private final Ordering ordering;
    private final int direction;
    private final Row left = new Row();
    private final Row right = new Row();

    Best(DataType rank, int direction) {
      this.ordering = new Ordering(rank);
      this.direction = direction;
    }

    @Override
    public Value combine(Value earlier, Value later) {
      return beats(earlier.getRow(left), later.getRow(right)) ? earlier : later;
    }

    boolean prefersEarlier(Row earlier, int earlierAt, Row later, int laterAt) {
      return beats(earlier.getRow(earlierAt, left), later.getRow(laterAt, right));
    }

    private boolean beats(Row pair, Row other) {
      return direction * Integer.signum(ordering.compare(pair, RANK, other, RANK)) > 0;
    }
  }

  /** Merges arrays of pairs, the best first, and keeps a number of them. */
  private static final class Leaders implements Combiner {
    private final Best best;
    private final int count;
    private final RowWriter merged = new RowWriter();
    private final Row left = new Row();
    private final Row right = new Row();

    Leaders(Best best, int count) {
      this.best = best;
      this.count = count;
    }

    @Override
    public Value combine(Value earlier, Value later) {
      int size = Math.min(count, earlier.getRow(left).size() + later.getRow(right).size());
      merged.start(size);
      int leftAt = 0;
      int rightAt = 0;
      for (int i = 0; i < size; i++) {
        if (rightAt == right.size()
            || (leftAt < left.size() && best.prefersEarlier(left, leftAt, right, rightAt))) {
          merged.copy(i, left, leftAt++);
        } else {
          merged.copy(i, right, rightAt++);
        }
      }
      return earlier.setRow(merged.finish());
    }
  }
}
