package dev.millrace.internal.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.row.Allocations;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.KeyedState;
import dev.millrace.internal.stateless.Compute;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.StructType;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LookupJoinTest {
  private static final StructType STREAM = StructType.EMPTY.add("key", AtomicType.BIGINT);

  private final RowWriter field = new RowWriter();
  private final RowWriter row = new RowWriter();

  @Test
  void aProbeAllocatesNothing() {
    TableIndex.Builder builder = new TableIndex.Builder("`t`", 1 << 20);
    LongStream.range(0, 100).forEach(value -> builder.emit(entry(value / 2, value)));
    TableIndex index = builder.build();
    Expressions sql = new Expressions(ZoneOffset.UTC, ddl -> AtomicType.VOID);
    Expr key = new ColumnRef(0, AtomicType.BIGINT);
    Expr test = sql.call("<", key, new ColumnRef(1, AtomicType.BIGINT));
    LookupJoin.Spec spec =
        new LookupJoin.Spec(
            JoinType.LEFT_OUTER,
            new Compute(Program.project(STREAM, List.of(sql.key(List.of(key)))), "key"),
            Optional.of(
                new Compute(
                    new Program(
                        STREAM.add("value", AtomicType.BIGINT),
                        List.of(),
                        List.of(test),
                        List.of()),
                    "test")),
            List.of(0),
            1);
    Counter matches = new Counter();
    Counter probes = new Counter();
    LookupJoin join =
        new LookupJoin(
            spec, () -> () -> index, new NoState(), pair -> matches.add(pair.isNull(1) ? 0 : 1));

    assertThat(
            Allocations.bytesPerRun(
                () -> {
                  probes.increment();
                  join.onRow(0, row.start(1).setLong(0, probes.get() % 100).finish());
                }))
        .isLessThan(1);
    assertThat(matches.get())
        .isCloseTo(probes.get() * 99 / 100, org.assertj.core.data.Offset.offset(100L));
  }

  @Test
  void aTableThatIsTooLargeIsRefused() {
    TableIndex.Builder builder = new TableIndex.Builder("`t`", 1 << 20);
    assertThatThrownBy(
            () -> LongStream.range(0, 100_000).forEach(value -> builder.emit(entry(value, value))))
        .hasMessageContaining("`t` needs more than the 1 MB");
  }

  private Row entry(long key, long value) {
    row.start(2).setRow(0, field.start(1).setLong(0, key).finish());
    return row.setRow(1, field.start(1).setLong(0, value).finish()).finish();
  }

  private static final class NoState implements OperatorContext {
    @Override
    public KeyedState state() {
      throw new AssertionError("A lookup keeps no state");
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
  }
}
