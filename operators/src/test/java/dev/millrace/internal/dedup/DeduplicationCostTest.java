package dev.millrace.internal.dedup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.dedup.Deduplication.Memory;
import dev.millrace.internal.operator.MeteredContext;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.row.Allocations;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DeduplicationCostTest {
  private final RowWriter row = new RowWriter();
  private final BytesBuilder key = new BytesBuilder();
  private long written;
  private long time;

  @ParameterizedTest
  @EnumSource(
      value = Memory.class,
      names = {"UNTIL_TIME_IN_KEY", "WITHIN_WATERMARK"})
  void rowsAndExpiriesAllocateNothing(Memory memory) {
    try (MeteredContext context = new MeteredContext()) {
      Operator firsts =
          new Deduplication(
              new Deduplication.Spec(memory, Duration.ofNanos(5_000), Optional.empty()),
              context,
              first -> written++);
      Runnable step =
          () -> {
            Row next =
                row.start(2)
                    .setBytes(0, key.clear().putLong(time).view())
                    .setLong(1, time++)
                    .finish();
            firsts.onRow(0, next);
            firsts.onRow(0, next);
            firsts.onWatermark(time - 5);
          };
      assertThat(Allocations.bytesPerRun(step)).isLessThan(1);
      assertThat(written).isEqualTo(time);
    }
  }
}
