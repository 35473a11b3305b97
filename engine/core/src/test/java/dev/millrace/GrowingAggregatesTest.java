package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GrowingAggregatesTest {
  private static final String QUERY =
      "SELECT k, count(DISTINCT v), sum(DISTINCT v), sort_array(collect_list(v)), sort_array(collect_set(v)), approx_percentile(v, 0.5), max_by(v, v, 3) FROM t GROUP BY k";

  private static FlowDriver.Builder flow() {
    Session session = Session.builder().build();
    session
        .readStream()
        .format("memory")
        .name("t")
        .schema("k INT, v BIGINT")
        .load()
        .createOrReplaceTempView("t");
    return FlowDriver.of(session.sql(QUERY));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void crashesAndOtherParallelismsLeaveTheModelsAnswers(long seed) {
    Random random = new Random(seed);
    Map<Integer, List<Long>> model = new HashMap<>();
    try (FlowDriver driver = flow().partitions(3).seed(seed).start()) {
      for (int step = 0; step < 600; step++) {
        int key = random.nextInt(4);
        long value = random.nextInt(200);
        model.computeIfAbsent(key, unused -> new ArrayList<>()).add(value);
        driver.send("t", key, value);
        switch (random.nextInt(100)) {
          case 0, 1 -> driver.checkpoint();
          case 2 -> driver.restore(1 + random.nextInt(4));
          default -> {}
        }
      }
      Map<Object, Row> latest = new HashMap<>();
      driver.output().forEach(row -> latest.put(row.values().get(0), row));
      model.forEach((key, values) -> assertThat(latest).containsEntry(key, expected(key, values)));
    }
  }

  private static Row expected(int key, List<Long> values) {
    List<Long> sorted = values.stream().sorted().toList();
    List<Long> distinct = sorted.stream().distinct().toList();
    return Row.of(
        key,
        (long) distinct.size(),
        distinct.stream().mapToLong(v -> v).sum(),
        sorted,
        distinct,
        sorted.get((sorted.size() - 1) / 2),
        values.stream().sorted(Comparator.reverseOrder()).limit(3).toList());
  }

  @Test
  void theTimeToLiveFreesEveryElement() {
    try (FlowDriver driver = flow().config("millrace.state.ttl", "1 minute").start()) {
      LongStream.range(0, 200).forEach(value -> driver.send("t", 1, value));
      assertThat(driver.stateRows()).isGreaterThan(200);
      assertThat(driver.advanceClock(Duration.ofMinutes(5)).stateRows()).isZero();
    }
  }
}
