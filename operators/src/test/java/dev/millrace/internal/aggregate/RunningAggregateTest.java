package dev.millrace.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.MeteredContext;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.KeyedState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RunningAggregateTest {
  private static final int KEYS = 5_000;
  private static final long TTL_MICROS = 1_000_000;

  @AutoClose private final MeteredContext stored = new MeteredContext();
  private final CellsFixture sum = new CellsFixture("sum", false, CellsFixture.VALUE);
  private final Origin origin = new Origin();
  private final List<Long> totals = new ArrayList<>();
  private long nowMicros;
  private final RunningAggregate aggregate =
      new RunningAggregate(
          sum.parts,
          Optional.of(Duration.ofSeconds(1)),
          new Context(),
          row -> totals.add(row.getLong(1)));

  @BeforeEach
  void fill() {
    IntStream.range(0, KEYS).forEach(key -> send(key, 1, key));
    aggregate.flush();
    totals.clear();
  }

  /** A task adds the record to a fault of a row or a flush, but not to one of a timer. */
  @Test
  void aHeldRowFailsInAFlushUnderItsOwnOrigin() {
    nowMicros = TTL_MICROS;
    send(7, Long.MAX_VALUE, KEYS);
    send(7, 1, KEYS + 1);
    send(8, 1, KEYS + 2);
    origin.clear();
    aggregate.onTimer(nowMicros);
    assertThatThrownBy(aggregate::flush).hasMessageContaining("ARITHMETIC_OVERFLOW");
    assertThat(origin.offset()).isEqualTo(KEYS + 1);
  }

  @Test
  void aTimerLeavesTheKeyOfAHeldRowUntilItsTimeIsUp() {
    nowMicros = TTL_MICROS / 2;
    send(7, 10, KEYS);
    aggregate.flush();
    nowMicros = TTL_MICROS;
    send(7, 100, KEYS + 1);
    send(8, 100, KEYS + 2);
    while (aggregate.nextTimerMicros() <= nowMicros) {
      aggregate.onTimer(nowMicros);
    }
    aggregate.flush();
    assertThat(totals).containsExactly(11L, 111L, 100L);
  }

  private void send(int key, long value, long offset) {
    origin.set(0, offset, Origin.NO_TIME, 0);
    Row row =
        new RowWriter()
            .start(1)
            .setBytes(0, Bytes.utf8("k" + key))
            .addAll(sum.partial(value))
            .finish();
    aggregate.onRow(0, row);
  }

  private final class Context implements OperatorContext {
    @Override
    public KeyedState state() {
      return stored;
    }

    @Override
    public Counter counter(Metric metric) {
      return stored.counter(metric);
    }

    @Override
    public Origin origin() {
      return origin;
    }

    @Override
    public long nowMicros() {
      return nowMicros;
    }
  }
}
