package dev.millrace.internal.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.aggregate.Part;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.row.Allocations;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.CachedTable;
import dev.millrace.internal.state.ChangeSink;
import dev.millrace.internal.state.KeyGroupRange;
import dev.millrace.internal.state.KeyedState;
import dev.millrace.internal.state.LiveState;
import dev.millrace.internal.state.Sizing;
import dev.millrace.internal.state.StateTable;
import dev.millrace.internal.state.TimerQueue;
import dev.millrace.internal.state.Timers;
import dev.millrace.internal.types.AtomicType;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.codehaus.janino.Visitor;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counts the work of windows over real state. */
class WindowCostTest implements OperatorContext, KeyedState {
  private final Map<Metric, Counter> counters = new EnumMap<>(Metric.class);
  private final RowWriter row = new RowWriter();
  private final Bytes key = Bytes.utf8("card");
  private final List<LiveState> opened = new ArrayList<>();
  private long reads;
  private long written;
  private long time;

  @AfterEach
  void freeState() {
    opened.forEach(LiveState::close);
  }

  private Operator counting(long size, long slide, boolean appends) {
    Part count =
        new Part(
            Literal.of(1L, AtomicType.BIGINT),
            () -> (earlier, later) -> earlier.setLong(earlier.getLong() + later.getLong()));
    return new WindowSpec(
            new WindowGrid(size, slide, 0), List.of(count), appends, true, Optional.empty())
        .create(this, result -> written++);
  }

  private Row next() {
    return row.start(3).setBytes(0, key).setLong(1, time++).setLong(2, 1).finish();
  }

  @Test
  void neitherARowNorAClosingPaysForTheOverlap() {
    Operator windows = counting(3_600, 1, true);
    for (int i = 0; i < 10_000; i++) {
      windows.onRow(0, next());
    }
    assertThat(reads).isEqualTo(10_000);
    assertThat(counter(Metric.STATE_ROWS_UPDATED).get()).isEqualTo(10_000);

    reads = 0;
    assertThat(windows.onWatermark(Operator.END_OF_TIME)).isFalse();
    while (!windows.onWatermark(Operator.END_OF_TIME)) {
      assertThat(written).isLessThan(20_000);
    }
    assertThat(written).isEqualTo(10_000 + 3_599);
    assertThat(reads / written).isLessThan(30);
    assertThat(opened).allMatch(state -> state.size() == 0);
  }

  @ParameterizedTest
  @CsvSource({"10, 10, true", "10, 10, false", "101, 2, true", "10, 3, false"})
  void rowsAndClosingsAllocateNothing(long size, long slide, boolean appends) {
    Operator windows = counting(size, slide, appends);
    Runnable step =
        () -> {
          windows.onRow(0, next());
          windows.onWatermark(time - 5);
        };
    assertThat(Allocations.bytesPerRun(step)).isLessThan(1);
    assertThat(written).isPositive();
  }

  private static Sizing sizing() {
    return new Sizing(KeyGroupRange.ALL, 1 << 16, 0, 0);
  }

  @Override
  public StateTable table(String name) {
    CachedTable table = new CachedTable(sizing(), ChangeSink.NONE);
    opened.add(table);
    return new StateTable() {
      @Override
      public @Nullable Bytes get(int keyGroup, Bytes cell) {
        reads++;
        return table.get(keyGroup, cell);
      }

      @Override
      public void put(int keyGroup, Bytes cell, Bytes value) {
        table.put(keyGroup, cell, value);
      }

      @Override
      public void remove(int keyGroup, Bytes cell) {
        table.remove(keyGroup, cell);
      }

      @Override
      public long size() {
        return table.size();
      }

      @Override
      public void forEach(Visitor visitor) {
        table.forEach(visitor);
      }
    };
  }

  @Override
  public TimerQueue timers(String name) {
    Timers timers = new Timers(sizing(), ChangeSink.NONE);
    opened.add(timers);
    return timers;
  }

  @Override
  public KeyedState state() {
    return this;
  }

  @Override
  public Counter counter(Metric metric) {
    return counters.computeIfAbsent(metric, unused -> new Counter());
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
