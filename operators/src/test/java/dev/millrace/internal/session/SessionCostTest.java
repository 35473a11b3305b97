package dev.millrace.internal.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.aggregate.Part;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.operator.MeteredContext;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.row.Allocations;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.AtomicType;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SessionCostTest {
  private final MeteredContext context = new MeteredContext();
  private final RowWriter row = new RowWriter();
  private final Bytes key = Bytes.utf8("card");
  private long written;
  private long time;
  private final Operator sessions =
      new SessionAggregate(
          List.of(
              new Part(
                  Literal.of(1L, AtomicType.BIGINT),
                  () -> (earlier, later) -> earlier.setLong(earlier.getLong() + later.getLong()))),
          true,
          context,
          result -> written++);

  @AfterEach
  void freeState() {
    context.close();
  }

  private void send(long start, long end) {
    sessions.onRow(
        0, row.start(4).setBytes(0, key).setLong(1, start).setLong(2, end).setLong(3, 1).finish());
  }

  @Test
  void aRowDoesNotPayForTheSessionsThatAreOpen() {
    int open = 10_000;
    for (int i = 0; i < open; i++) {
      send(i * 10L, i * 10L + 1);
    }
    assertThat(context.takeReads() / open).isLessThan(8);

    Random random = new Random(1);
    for (int i = 0; i < open; i++) {
      long start = random.nextInt(open) * 10L;
      send(start, start + 2);
    }
    assertThat(context.takeReads() / open).isLessThan(50);

    assertThat(sessions.onWatermark(Operator.END_OF_TIME)).isFalse();
    while (!sessions.onWatermark(Operator.END_OF_TIME)) {
      assertThat(written).isLessThanOrEqualTo(open);
    }
    assertThat(written).isEqualTo(open);
    assertThat(context.isEmpty()).isTrue();
  }

  @Test
  void openingMergingAndClosingAllocateNothing() {
    Runnable step =
        () -> {
          send(time, time + 2);
          send(time + 4, time + 6);
          send(time + 2, time + 4);
          time += 10;
          sessions.onWatermark(time - 50);
        };
    assertThat(Allocations.bytesPerRun(step)).isLessThan(1);
    assertThat(written).isEqualTo(time / 10 - 5);
  }
}
