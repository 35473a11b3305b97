package dev.millrace;

import static dev.millrace.Functions.col;
import static dev.millrace.Functions.window;
import static dev.millrace.Functions.window_time;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.errors.AnalysisException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WindowTest {
  private final Session session =
      Session.builder().config("spark.sql.session.timeZone", "UTC").build();
  private final DataFrame plain =
      session
          .readStream()
          .format("memory")
          .name("t")
          .schema("k STRING, ts TIMESTAMP, v BIGINT")
          .load();
  private final DataFrame timed = plain.withWatermark("ts", "0 seconds");

  private DataFrame sql(String query) {
    plain.createOrReplaceTempView("plain");
    timed.createOrReplaceTempView("t");
    return session.sql(query);
  }

  private static FlowDriver appending(DataFrame flow) {
    return FlowDriver.of(flow).outputMode("append").start();
  }

  private static void send(FlowDriver driver, long... seconds) {
    for (long second : seconds) {
      driver.send("t", "a", Instant.ofEpochSecond(second), second);
    }
  }

  /** Times are shown as seconds. */
  private static List<String> output(FlowDriver driver) {
    return driver.output().stream()
        .map(
            row ->
                row.values().stream()
                    .map(value -> value instanceof Instant time ? time.getEpochSecond() : value)
                    .toList()
                    .toString())
        .toList();
  }

  @Test
  void selectRepeatsARowForEachWindowAndDropsNullTimes() {
    try (FlowDriver driver =
        appending(
            sql(
                "SELECT v, window(ts, '10 seconds', '5 seconds', '-2 seconds').start FROM plain"))) {
      send(driver, 7, -2);
      driver.send("t", "a", null, 0L);
      assertThat(output(driver)).containsExactly("[7, 3]", "[7, -2]", "[-2, -2]", "[-2, -7]");
    }
  }

  @Test
  void theWindowIsAColumnOnlyWhereItIsSelected() {
    String window = "window:struct<start:timestamp,end:timestamp>";
    assertThat(sql("SELECT *, window(ts, '1 day') FROM t").schema())
        .isEqualTo("struct<k:string,ts:timestamp,v:bigint," + window + ">");
    assertThat(sql("SELECT * FROM (SELECT window, window(ts, '1 day').end e FROM t)").schema())
        .isEqualTo("struct<" + window + ",e:timestamp>");
    assertThat(sql("SELECT * FROM t WHERE window(ts, '1 day').start < ts").schema())
        .isEqualTo(plain.schema());
    assertThat(plain.withColumn("window", window(col("ts"), "1 day")).drop("k", "ts", "v").schema())
        .isEqualTo("struct<" + window + ">");
    assertThat(sql("SELECT window(CAST(ts AS TIMESTAMP_NTZ), '1 day') FROM t").schema())
        .contains("start:timestamp_ntz");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT window.start, sum(v) FROM t GROUP BY window(ts, '10 seconds')",
        "SELECT window.start, sum(v) FROM t GROUP BY window(ts, INTERVAL 10 SECONDS), window.start",
        "SELECT w.start, n FROM (SELECT window(ts, 10000000) w, sum(v) n FROM t GROUP BY ALL)",
        "SELECT w.start, sum(v) FROM (SELECT window(ts, '10 seconds') w, v FROM t) GROUP BY w",
        "SELECT window.start, sum(n) FROM (SELECT ts, sum(v) n FROM t GROUP BY ts) GROUP BY window(ts, '10 seconds')",
        "SELECT window.start, sum(n) FROM (SELECT window w, sum(v) n FROM t GROUP BY window(ts, '2 seconds')) GROUP BY window(w, '10 seconds')",
        "SELECT window.start, sum(n) FROM (SELECT window_time(window) at, sum(v) n FROM t GROUP BY window(ts, '5 seconds')) GROUP BY window(at, '10 seconds')"
      })
  void aWindowIsWrittenWhenTheWatermarkReachesItsEnd(String query) {
    try (FlowDriver driver = appending(sql(query))) {
      send(driver, 0, 3, 9);
      assertThat(output(driver)).isEmpty();
      send(driver, 10);
      assertThat(output(driver)).containsExactly("[0, 12]");
      send(driver, 9, 11);
      driver.endInput();
      assertThat(output(driver)).containsExactly("[0, 12]", "[10, 21]");
      assertThat(driver.lateRows()).hasSize(1);
      assertThat(driver.stateRows()).isZero();
    }
  }

  @Test
  void inAChainOnlyTheLastWindowUpdates() {
    DataFrame chain =
        timed
            .dropDuplicates("k", "ts")
            .groupBy(window(col("ts"), "10 seconds", "5 seconds"), col("k"))
            .count()
            .groupBy(window(window_time(col("window")), "20 seconds"))
            .sum("count")
            .select(col("window.start"), col("`sum(count)`"));
    try (FlowDriver driver =
        FlowDriver.of(chain).config("spark.sql.shuffle.partitions", "3").start()) {
      send(driver, 1, 1, 2, 6, 16);
      driver.checkpoint();
      send(driver, 30);
      driver.restore(2);
      assertThat(output(driver)).containsExactly("[0, 2]", "[0, 5]", "[0, 6]", "[0, 7]", "[20, 1]");
    }
  }

  @Test
  void windowsOfTwoStreamsJoin() {
    String counts = "(SELECT window, count(*) n FROM t WHERE %s GROUP BY window(ts, '10 seconds'))";
    String query =
        "SELECT a.window.start, a.n, b.n m FROM %s a LEFT JOIN %s b ON a.window = b.window"
            .formatted(counts.formatted("v > 0"), counts.formatted("v < 3"));
    try (FlowDriver driver = appending(sql(query))) {
      send(driver, 1, 2, 5, 12, 40);
      assertThat(output(driver)).containsExactly("[0, 3, 2]", "[10, 1, null]");
    }
  }

  @Test
  void aWatermarkOnAnotherTimeClosesNothingButTheTtlDoes() {
    DataFrame flow =
        sql("SELECT count(*) FROM t GROUP BY window(ts - INTERVAL 1 HOUR, '10 seconds')");
    try (FlowDriver driver = FlowDriver.of(flow).config("millrace.state.ttl", "1 minute").start()) {
      send(driver, 1, 100, 2);
      assertThat(output(driver)).containsExactly("[1]", "[1]", "[2]");
      driver.advanceClock(Duration.ofMinutes(2));
      assertThat(driver.stateRows()).isZero();
    }
  }

  @Test
  void aRowThatOverflowsIsOneDeadLetter() {
    try (FlowDriver driver =
        FlowDriver.of(sql("SELECT sum(v) FROM plain GROUP BY window(ts, '2 seconds', '1 second')"))
            .deadLetters()
            .start()) {
      send(driver, 1);
      driver.send("t", "a", Instant.ofEpochSecond(1), Long.MAX_VALUE);
      driver.send("t", "a", Instant.parse("+200000-01-01T00:00:00Z"), 1L);
      send(driver, 1);
      assertThat(output(driver)).containsExactly("[1]", "[1]", "[2]", "[2]");
      assertThat(driver.deadLetters()).hasSize(2);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      SELECT window(ts) FROM t | WRONG_NUM_ARGS
      SELECT window(v, '1 day') FROM t | UNEXPECTED_INPUT_TYPE
      SELECT window(ts, k) FROM t | must be a constant
      SELECT window(ts, '1 month') FROM t | CANNOT_PARSE_INTERVAL
      SELECT window(ts, '0 seconds') FROM t | VALUE_OUT_OF_RANGE
      SELECT window(ts, '1 second', '2 seconds') FROM t | must not exceed
      SELECT window(ts, '2 seconds', '1 second', '-1 second') FROM t | shorter than its slide
      SELECT window(ts, '1 day', '1 millisecond') FROM t | more than 100000
      SELECT window(ts, '1 day') FROM t GROUP BY window(ts, '2 days') | MULTIPLE_TIME_WINDOWS
      SELECT window(window(ts, '1 day'), '2 days') FROM t | inside another window
      SELECT 1 FROM t GROUP BY window(ts, '1 day') HAVING window(ts, '2 days') IS NULL | MULTIPLE_TIME_WINDOWS
      SELECT window_time(ts) FROM t | UNEXPECTED_INPUT_TYPE
      SELECT count(*) FROM plain GROUP BY window(ts, '1 day') | `ts` has no watermark
      """)
  void mistakesAreRefused(String query, String message) {
    assertThatThrownBy(() -> appending(sql(query)))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining(message);
  }
}
