package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Past 4,096 keys, an aggregate gathers the rows that are ready. No result may show that. */
class ManyKeysTest {
  private static final int KEYS = 5_000;

  private final Session session =
      Session.builder().config("spark.sql.shuffle.partitions", "1").build();
  @AutoClose private final Memory memory = new Memory();

  private DataFrame sums() {
    memory.read(session.readStream(), "k INT, v BIGINT").createOrReplaceTempView("t");
    return session.sql("SELECT k, count(*), sum(v) FROM t GROUP BY k");
  }

  @Test
  void everyRowIsAnsweredInOrderAcrossCrashes() {
    Random random = new Random(1);
    long[] counts = new long[KEYS];
    long[] totals = new long[KEYS];
    List<Row> expected = new ArrayList<>();
    try (FlowDriver flow =
        FlowDriver.of(sums()).config("spark.sql.shuffle.partitions", "1").start()) {
      IntConsumer send =
          key -> {
            long value = random.nextInt(1000);
            counts[key]++;
            totals[key] += value;
            expected.add(Row.of(key, counts[key], totals[key]));
            flow.send("input", key, value);
          };
      flow.backlog(() -> IntStream.range(0, KEYS).forEach(send));
      for (int round = 0; round < 6; round++) {
        flow.backlog(() -> random.ints(1001, 0, 50).forEach(send));
        send.accept(KEYS - 1);
        if (round % 2 == 0) {
          flow.checkpoint();
        } else {
          flow.restore();
        }
      }
      assertThat(flow.output().equals(expected)).isTrue();
    }
  }

  @Test
  void aFaultNamesItsOwnRecord() {
    IntStream.range(0, KEYS).forEach(key -> memory.source.add(key, 1L));
    memory.source.add(7, Long.MAX_VALUE).add(8, 1L).add(9, 1L);
    assertThatThrownBy(() -> memory.run(sums()))
        .hasMessageContaining("ARITHMETIC_OVERFLOW")
        .hasMessageContaining(Integer.toString(KEYS));
  }
}
