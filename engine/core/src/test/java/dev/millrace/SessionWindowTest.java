package dev.millrace;

import static dev.millrace.Functions.col;
import static dev.millrace.Functions.count;
import static dev.millrace.Functions.session_window;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.errors.AnalysisException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SessionWindowTest {
  private static final String TOTALS =
      """
      SELECT card, unix_seconds(session_window.start), unix_seconds(session_window.end), count(*), sum(amount)
      FROM events GROUP BY session_window(ts, %s), card""";

  private final Session session =
      Session.builder().config("spark.sql.session.timeZone", "Europe/Berlin").build();
  private final DataFrame source =
      session
          .readStream()
          .format("memory")
          .name("events")
          .schema("card INT, ts TIMESTAMP, gap STRING, amount BIGINT")
          .load();

  /** The delay is so long that only the tests move the watermark. */
  private final DataFrame events = source.withWatermark("ts", "1000 days");

  private record Event(int card, long start, long end, long amount) {}

  private static Instant at(long seconds) {
    return Instant.ofEpochSecond(seconds);
  }

  private DataFrame sql(String query) {
    events.createOrReplaceTempView("events");
    return session.sql(query);
  }

  private FlowDriver.Builder totals(String gap) {
    return FlowDriver.of(sql(TOTALS.formatted(gap)));
  }

  /** Sorts and sweeps. */
  private static List<Row> sessionsEndingBefore(long watermark, List<Event> events) {
    List<Event> sorted =
        events.stream()
            .sorted(Comparator.comparing(Event::card).thenComparing(Event::start))
            .toList();
    List<Row> sessions = new ArrayList<>();
    int next = 0;
    while (next < sorted.size()) {
      Event first = sorted.get(next);
      long end = first.end();
      long count = 0;
      long sum = 0;
      while (next < sorted.size()
          && sorted.get(next).card() == first.card()
          && sorted.get(next).start() <= end) {
        end = Math.max(end, sorted.get(next).end());
        sum += sorted.get(next++).amount();
        count++;
      }
      if (end < watermark) {
        sessions.add(Row.of(first.card(), first.start(), end, count, sum));
      }
    }
    return sessions;
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
  void matchesTheBatchAnswerThroughDisorderAndCrashes(int seed) {
    Random random = new Random(seed);
    boolean dynamic = seed % 2 == 1;
    int disorder = seed < 4 ? 30 : 1500;
    List<Event> sent = new ArrayList<>();
    try (FlowDriver driver =
        totals(dynamic ? "gap" : "'4 seconds'").partitions(1 + seed % 3).seed(seed).start()) {
      long watermark = -200;
      for (int i = 0; i < 600; i++) {
        long start = watermark + random.nextInt(disorder);
        int gap = !dynamic ? 4 : 1 + random.nextInt(random.nextInt(20) == 0 ? 90 : 4);
        Event event = new Event(random.nextInt(3), start, start + gap, random.nextInt(1000));
        sent.add(event);
        driver.send("events", event.card(), at(start), gap + " seconds", event.amount());
        if (random.nextInt(15) == 0) {
          watermark += random.nextInt(40);
          assertThat(driver.advanceWatermark(at(watermark)).output())
              .containsExactlyInAnyOrderElementsOf(sessionsEndingBefore(watermark, sent));
        }
        if (random.nextInt(80) == 0) {
          driver.checkpoint();
        }
        if (random.nextInt(200) == 0) {
          driver.restore(1 + random.nextInt(4));
        }
      }
      driver.advanceWatermark(at(100_000));
      assertThat(driver.output())
          .containsExactlyInAnyOrderElementsOf(sessionsEndingBefore(100_000, sent));
      assertThat(driver.stateRows()).isZero();
    }
  }

  @Test
  void stateStaysFlat() {
    DataFrame counts =
        source
            .withWatermark("ts", "10 seconds")
            .groupBy(col("card"), session_window(col("ts"), "5 seconds"))
            .agg(count(col("*")));
    assertThat(counts.columns()).startsWith("card", "session_window");
    try (FlowDriver driver = FlowDriver.of(counts).start()) {
      for (int second = 0; second < 3000; second++) {
        driver
            .send("events", second / 2, at(second), "", 1L)
            .send("events", -1, at(second), "", 1L);
        assertThat(driver.stateRows()).isLessThan(60);
      }
      assertThat(driver.endInput().output()).hasSize(1501);
    }
  }

  @Test
  void aRowIsLateOnceItsOwnGapHasPassed() {
    try (FlowDriver driver = totals("INTERVAL 5 SECONDS").start()) {
      driver
          .send("events", 1, at(5), "", 1L)
          .advanceWatermark(at(10))
          .send("events", 1, at(10), "", 2L);
      driver.send("events", 1, at(5), "", 4L).send("events", 1, at(6), "", 8L);
      assertThat(driver.endInput().output()).containsExactly(Row.of(1, 5L, 15L, 3L, 11L));
      assertThat(driver.lateRows()).hasSize(1);
    }
  }

  @Test
  void aMergeThatOverflowsLeavesTheSessionsApart() {
    try (FlowDriver driver = totals("'5s'").deadLetters().start()) {
      driver
          .send("events", 1, at(0), "", Long.MAX_VALUE - 1)
          .send("events", 1, at(10), "", 1L)
          .send("events", 1, at(5), "", 1L);
      assertThat(driver.endInput().output())
          .containsExactly(Row.of(1, 0L, 5L, 1L, Long.MAX_VALUE - 1), Row.of(1, 10L, 15L, 1L, 1L));
      assertThat(driver.deadLetters()).hasSize(1);
    }
  }

  /** Berlin's clocks went forward in the night after the row. */
  @ParameterizedTest
  @CsvSource({
    "1 day, 82800",
    "24 hours, 86400",
    "1 month, 2674800",
    "INTERVAL 1 Minute 30.5 SECONDS, 90",
    "1 week -6 days, 82800",
    "2000 milliseconds, 2",
    "0 seconds,",
    "-1 hour,",
    "1.5 hours,",
    "soon,",
    "5,",
    "999999999999999999 hours,",
    ","
  })
  void readsGapsAsSparkDoes(@Nullable String gap, @Nullable Long seconds) {
    try (FlowDriver driver = totals("gap").start()) {
      driver
          .send("events", 1, Instant.parse("2025-03-29T12:00:00Z"), gap, 1L)
          .send("events", 1, null, gap, 1L);
      assertThat(driver.endInput().output())
          .extracting(row -> row.getLong(2) - row.getLong(1))
          .isEqualTo(Stream.ofNullable(seconds).toList());
    }
  }

  @Test
  void sessionsFeedAWindow() {
    DataFrame perMinute =
        sql(
            """
        SELECT unix_seconds(window.start), sum(n) FROM (
          SELECT visit, count(*) AS n FROM (SELECT *, session_window(ts, '10 seconds') AS visit FROM events) GROUP BY card, visit)
        GROUP BY window(visit, '1 minute')""");
    try (FlowDriver driver = FlowDriver.of(perMinute).outputMode("append").start()) {
      driver.send("events", 1, at(45), "", 1L).send("events", 1, at(50), "", 1L);
      driver
          .send("events", 2, at(45), "", 1L)
          .send("events", 2, at(55), "", 1L)
          .advanceWatermark(at(60))
          .advanceWatermark(at(120));
      assertThat(driver.endInput().output())
          .containsExactlyInAnyOrder(Row.of(0L, 2L), Row.of(60L, 2L));
    }
  }

  @Test
  void mistakesAreNamed() {
    assertThatThrownBy(() -> totals("'5 minuts'"))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("`5 minuts`");
    assertThatThrownBy(() -> totals("'0 seconds'")).hasMessageContaining("positive");
    assertThatThrownBy(() -> totals("5")).hasMessageContaining("but it is INT");
    assertThatThrownBy(() -> totals("'1 hour'), window(ts, '1 hour'"))
        .hasMessageContaining("one kind of window");
    DataFrame untimed = source.groupBy(session_window(col("ts"), col("gap"))).agg(count(col("*")));
    assertThatThrownBy(() -> FlowDriver.of(untimed).start()).hasMessageContaining("no watermark");
  }
}
