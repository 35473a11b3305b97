package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.errors.AnalysisException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeduplicationTest {
  private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");

  private final Session session = Session.builder().build();
  private final DataFrame events =
      session
          .readStream()
          .format("memory")
          .name("events")
          .schema("id INT, ts TIMESTAMP, amount DOUBLE")
          .load();
  private final DataFrame timed = events.withWatermark("ts", "10 seconds");

  private static Instant at(long seconds) {
    return START.plusSeconds(seconds);
  }

  private DataFrame sql(String query) {
    timed.createOrReplaceTempView("timed");
    return session.sql(query);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8})
  void keepsTheFirstRowOfEachKeyThroughDisorderAndCrashes(int seed) {
    Random random = new Random(seed);
    boolean timeInKey = seed % 3 == 1;
    DataFrame rows =
        seed % 3 == 0
            ? timed.dropDuplicates("id")
            : timeInKey
                ? timed.dropDuplicates("TS", "id")
                : timed.dropDuplicatesWithinWatermark("id");
    int partitions = 1 + seed / 3;
    Map<List<Object>, Row> firsts = new HashMap<>();
    try (FlowDriver driver = FlowDriver.of(rows).partitions(partitions).seed(seed).start()) {
      for (int i = 0; i < 400; i++) {
        // An id's times differ by at most the delay, and none is more than that out of order.
        int second = i / 4 + random.nextInt(11);
        int id = second / 11 * 10 + random.nextInt(10);
        Row row = Row.of(id, at(second), (double) i);
        firsts.putIfAbsent(timeInKey ? List.of(id, second) : List.of(id), row);
        // A replay keeps the order only within a partition.
        driver.sendTo("events", id % partitions, row);
        if (random.nextInt(60) == 0) {
          driver.checkpoint();
        }
        if (random.nextInt(130) == 0) {
          driver.restore(1 + random.nextInt(4));
        }
      }
      assertThat(driver.output()).containsExactlyInAnyOrderElementsOf(firsts.values());
      driver.advanceWatermark(at(1000));
      assertThat(driver.stateRows()).isEqualTo(seed % 3 == 0 ? firsts.size() : 0);
    }
  }

  @Test
  void stateLevelsOffWithinTheWatermarkAndRepeatsAreStillDropped() {
    try (FlowDriver driver = FlowDriver.of(timed.dropDuplicatesWithinWatermark("id")).start()) {
      for (int second = 0; second < 45; second++) {
        int from = second * 1000;
        driver.backlog(
            () -> {
              for (int id = from; id < from + 1000; id++) {
                driver.send("events", id, START.plusMillis(id), 1.0);
                if (id >= 5000 && id % 10 == 0) {
                  driver.send("events", id - 5000, START.plusMillis(id), 2.0);
                }
              }
            });
        if (second >= 20) {
          // 10 s ahead of the watermark, and 10 s behind it whose repeats are not yet late.
          assertThat(driver.stateRows()).isBetween(20_000L, 21_000L);
        }
      }
      assertThat(driver.output()).hasSize(45_000).allMatch(row -> row.getDouble("amount") == 1.0);
    }
  }

  @Test
  void aKeyIsRememberedUntilNoRepeatWithinTheDelayCanCome() {
    try (FlowDriver driver =
        FlowDriver.of(sql("SELECT DISTINCT ON (id) WITHIN WATERMARK amount FROM timed")).start()) {
      driver.send("events", 1, at(0), 1.0).advanceWatermark(at(10)).send("events", 1, at(10), 2.0);
      driver.advanceWatermark(at(11)).send("events", 1, at(11), 3.0).send("events", 2, at(10), 4.0);
      driver.send("events", 3, null, 5.0).send("events", 3, null, 6.0);
      assertThat(driver.output()).containsExactly(Row.of(1.0), Row.of(3.0), Row.of(5.0));
      assertThat(driver.lateRows()).hasSize(1);
      assertThat(driver.advanceWatermark(at(30)).stateRows()).isZero();
    }
  }

  @Test
  void aWindowInTheKeyFreesState() {
    try (FlowDriver driver =
        FlowDriver.of(sql("SELECT DISTINCT ON (id, window(ts, '1 minute')) id, ts FROM timed"))
            .start()) {
      for (int second = 0; second < 3000; second += 20) {
        assertThat(driver.send("events", 1, at(second), 0.0).stateRows()).isBetween(1L, 2L);
      }
      assertThat(driver.output()).hasSize(50);
    }
  }

  @Test
  void theTtlFreesWhatNoWatermarkDoes() {
    try (FlowDriver driver =
        FlowDriver.of(events.dropDuplicates("id")).config("millrace.state.ttl", "1 hour").start()) {
      driver
          .send("events", 1, at(0), 1.0)
          .advanceClock(Duration.ofMinutes(59))
          .send("events", 1, at(0), 2.0);
      assertThat(driver.advanceClock(Duration.ofMinutes(61)).stateRows()).isZero();
      assertThat(driver.send("events", 1, at(0), 3.0).output())
          .extracting(row -> row.getDouble("amount"))
          .containsExactly(1.0, 3.0);
    }
  }

  @Test
  void equalValuesAreDuplicatesWhateverTheirBits() {
    try (FlowDriver driver = FlowDriver.of(events.select("amount").distinct()).start()) {
      for (Double amount :
          Arrays.asList(0.0, -0.0, Double.NaN, null, Double.longBitsToDouble(-1), null)) {
        driver.send("events", 1, at(0), amount);
      }
      assertThat(driver.output())
          .extracting(row -> row.get(0))
          .containsExactly(0.0, Double.NaN, null);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SELECT id FROM timed UNION SELECT 1 FROM timed                                 | 1 2
      SELECT id FROM timed UNION ALL SELECT id FROM timed UNION DISTINCT SELECT id + 1 FROM timed | 1 2 3
      SELECT id FROM timed UNION SELECT id FROM timed UNION ALL SELECT id FROM timed | 1 1 1 2 2
      SELECT DISTINCT id * 2 FROM timed                                              | 2 4
      SELECT DISTINCT ON (parity) id % 1 AS parity FROM timed                        | 0
      SELECT DISTINCT ON (2) id, amount FROM timed                                   | 1 1
      SELECT DISTINCT WITHIN WATERMARK id, ts FROM timed                             | 1 2
      SELECT 7 FROM (SELECT DISTINCT id, amount FROM timed)                          | 7 7 7
      SELECT DISTINCT within FROM (SELECT id AS within FROM timed)                   | 1 2
      SELECT count(*) FROM (SELECT DISTINCT id FROM timed)                           | 1 2
      """)
  void sqlSpellings(String query, String expected) {
    try (FlowDriver driver = FlowDriver.of(sql(query)).start()) {
      driver
          .send("events", 1, at(0), 1.0)
          .send("events", 2, at(0), 1.0)
          .send("events", 1, at(0), 2.0);
      assertThat(driver.output())
          .extracting(row -> String.valueOf(row.get(0)))
          .containsExactlyInAnyOrder(expected.split(" ", -1));
    }
  }

  @Test
  void mistakesAreNamed() {
    assertThatThrownBy(() -> events.dropDuplicates("amont"))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("`amount`");
    assertThatThrownBy(() -> events.dropDuplicatesWithinWatermark("id"))
        .hasMessageContaining("Declare a watermark");
    assertThatThrownBy(() -> sql("SELECT DISTINCT ON (id) count(*) FROM timed"))
        .hasMessageContaining("subquery");
    assertThatThrownBy(
            () -> FlowDriver.of(sql("SELECT DISTINCT count(*) FROM timed GROUP BY id")).start())
        .hasMessageContaining("taken back");
  }
}
