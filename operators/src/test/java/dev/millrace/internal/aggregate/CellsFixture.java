package dev.millrace.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.expr.RowFunction;
import dev.millrace.internal.function.Evaluation;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.ExpiringKeys;
import dev.millrace.internal.state.KeyGroupRange;
import dev.millrace.internal.state.KeyedState;
import dev.millrace.internal.state.StateTable;
import dev.millrace.internal.state.TimerQueue;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.StructType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.codehaus.janino.Visitor;
import org.jspecify.annotations.Nullable;

/**
 * Cells of one aggregate over a BIGINT column, in tables that spoil each view as soon as they may.
 */
final class CellsFixture {
  static final Expr VALUE = new ColumnRef(0, AtomicType.BIGINT);

  final Map<String, byte[]> entries = new HashMap<>();
  final List<Part> parts;
  final Cells cells;
  long bytesWritten;
  private final RowFunction partials;
  private final Program result;
  private final RowFunction compiledResult;
  private byte[] lent = new byte[0];

  CellsFixture(String function, boolean distinct, Object... arguments) {
    Decomposition aggregate =
        Aggregates.decompose(
            Evaluation.SQL,
            Aggregates.call(
                Evaluation.SQL,
                function,
                Stream.of(arguments).map(Evaluation::literal).toList(),
                distinct,
                null));
    parts = aggregate.parts();
    List<Expr> ofOneRow = parts.stream().map(Part::ofOneRow).toList();
    partials =
        Evaluation.compile(Program.project(StructType.EMPTY.add("v", AtomicType.BIGINT), ofOneRow));
    List<Expr> columns =
        IntStream.range(0, parts.size())
            .<Expr>mapToObj(i -> new ColumnRef(i, ofOneRow.get(i).type()))
            .toList();
    result =
        Program.project(
            (StructType) Structs.of(columns).type(), List.of(aggregate.result().apply(columns)));
    compiledResult = Evaluation.compile(result);
    cells = new Cells(parts, new Context());
  }

  static Bytes cell(int number) {
    return Bytes.utf8("c".repeat(number));
  }

  Row partial(long value) {
    return requireNonNull(partials.apply(new RowWriter().start(1).setLong(0, value).finish()));
  }

  void add(int cell, long value) {
    cells.add(0, cell(cell), partial(value));
  }

  @Nullable Object answer(@Nullable Row partialResults) {
    return partialResults == null
        ? null
        : JavaValues.get(
            requireNonNull(compiledResult.apply(partialResults)),
            0,
            result.outputs().get(0).type());
  }

  @Nullable Object answer(int cell) {
    return answer(cells.result(0, cell(cell)));
  }

  private final class Context implements OperatorContext, KeyedState {
    @Override
    public KeyGroupRange keyGroups() {
      return KeyGroupRange.ALL;
    }

    @Override
    public ExpiringKeys expiringKeys(String name) {
      throw new AssertionError("Cells have no expiring keys");
    }

    @Override
    public KeyedState state() {
      return this;
    }

    @Override
    public Counter counter(Metric metric) {
      return new Counter();
    }

    @Override
    public Origin origin() {
      return new Origin();
    }

    @Override
    public long nowMicros() {
      return 0;
    }

    @Override
    public StateTable table(String name) {
      return new Table(name);
    }

    @Override
    public TimerQueue timers(String name) {
      throw new UnsupportedOperationException();
    }
  }

  private final class Table implements StateTable {
    private final String name;

    Table(String name) {
      this.name = name;
    }

    @Override
    public @Nullable Bytes get(int keyGroup, Bytes key) {
      byte[] value = entries.get(access(key));
      if (value == null) {
        return null;
      }
      lent = value.clone();
      return Bytes.of(lent);
    }

    @Override
    public void put(int keyGroup, Bytes key, Bytes value) {
      entries.put(access(key), value.toArray());
      bytesWritten += value.length();
    }

    @Override
    public void remove(int keyGroup, Bytes key) {
      entries.remove(access(key));
    }

    @Override
    public long size() {
      throw new UnsupportedOperationException();
    }

    @Override
    public void forEach(Visitor visitor) {
      throw new UnsupportedOperationException();
    }

    private String access(Bytes key) {
      Arrays.fill(lent, (byte) -1);
      return name + HexFormat.of().formatHex(key.toArray());
    }
  }
}
