package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  /** A flow with dead letters never gathers. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "count(v), sum(v), avg(v)",
        "min(v), max(string(v))",
        "count(DISTINCT v), collect_set(v)"
      })
  void gatheringChangesNoResultOnAnyNumberOfTasks(String aggregates) {
    memory.read(session.readStream(), "k STRING, v BIGINT").createOrReplaceTempView("t");
    DataFrame rows = session.sql("SELECT k, %s FROM t GROUP BY k".formatted(aggregates));
    assertThat(
            updatesByKey(FlowDriver.of(rows))
                .equals(updatesByKey(FlowDriver.of(rows).deadLetters())))
        .isTrue();
  }

  private static Map<String, List<Row>> updatesByKey(FlowDriver.Builder builder) {
    Random random = new Random(2);
    try (FlowDriver flow = builder.start()) {
      IntConsumer send =
          key ->
              flow.send(
                  "input",
                  key == 0 ? "k".repeat(300_000) : "k" + key,
                  random.nextInt(3) == 0 ? null : random.nextLong(20));
      flow.backlog(() -> IntStream.range(0, 2 * KEYS).forEach(send));
      for (int tasks : new int[] {2, 1, 2}) {
        flow.checkpoint().backlog(() -> random.ints(500, 0, 200).forEach(send)).restore(tasks);
      }
      return flow.output().stream()
          .collect(Collectors.groupingBy(row -> String.valueOf(row.get(0))));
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
