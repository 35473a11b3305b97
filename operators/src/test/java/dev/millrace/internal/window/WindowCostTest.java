package dev.millrace.internal.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.aggregate.Part;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.operator.MeteredContext;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.row.Allocations;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.AtomicType;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counts the work of windows over real state. */
class WindowCostTest {
  private final MeteredContext context = new MeteredContext();
  private final RowWriter row = new RowWriter();
  private final Bytes key = Bytes.utf8("card");
  private long written;
  private long time;

  @AfterEach
  void freeState() {
    context.close();
  }

  private Operator counting(long size, long slide, boolean appends) {
    Part count =
        new Part(
            Literal.of(1L, AtomicType.BIGINT),
            () -> (earlier, later) -> earlier.setLong(earlier.getLong() + later.getLong()));
    return new WindowSpec(
            new WindowGrid(size, slide, 0), List.of(count), appends, true, Optional.empty())
        .create(context, result -> written++);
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
    assertThat(context.takeReads()).isLessThanOrEqualTo(10_000);
    assertThat(context.counter(Metric.STATE_ROWS_UPDATED).get()).isEqualTo(10_000);

    assertThat(windows.onWatermark(Operator.END_OF_TIME)).isFalse();
    while (!windows.onWatermark(Operator.END_OF_TIME)) {
      assertThat(written).isLessThan(20_000);
    }
    assertThat(written).isEqualTo(10_000 + 3_599);
    assertThat(context.takeReads() / written).isLessThan(30);
    assertThat(context.isEmpty()).isTrue();
  }

  @Test
  void aWindowOfFewPanesClosesWithFewReads() {
    Operator windows = counting(5, 1, true);
    for (int i = 0; i < 100; i++) {
      windows.onRow(0, next());
    }
    context.takeReads();

    assertThat(windows.onWatermark(Operator.END_OF_TIME)).isTrue();
    assertThat(written).isEqualTo(104);
    assertThat(context.takeReads()).isLessThan(2 * written);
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
}
