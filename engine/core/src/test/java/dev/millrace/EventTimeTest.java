package dev.millrace;

import static dev.millrace.Functions.col;
import static dev.millrace.Functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.memory.MemorySink;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What time does to whole queries: partitions, watermarks, late rows and expiry. */
class EventTimeTest {
  private final Session session =
      Session.builder().config("spark.sql.session.timeZone", "UTC").build();

  private DataFrame read(String name) {
    return session
        .readStream()
        .format("memory")
        .name(name)
        .schema("card STRING, ts TIMESTAMP")
        .load();
  }

  private DataFrame watermarked(String name) {
    return read(name).withWatermark("ts", "10 seconds");
  }

  private static FlowDriver.Builder countPerMinute(DataFrame rows) {
    return FlowDriver.of(
            rows.groupBy(expr("window(ts, '1 minute')"), col("card"))
                .agg(expr("count(*) AS n"))
                .selectExpr("card", "date_format(window.start, 'HH:mm')", "n"))
        .outputMode("append");
  }

  private static Instant at(String time) {
    return Instant.parse("2026-01-01T" + time + "Z");
  }

  @ParameterizedTest(name = "{0} tasks")
  @ValueSource(ints = {1, 3, 5})
  void emptyPartitionsAndTasksNeitherHoldTheWatermarkNorRunAwayWithIt(int tasks) {
    try (FlowDriver driver =
        countPerMinute(watermarked("in")).partitions(3).sourceTasks(tasks).start()) {
      Stream.of("10:00:05", "10:00:20", "10:02:00")
          .forEach(time -> driver.sendTo("in", 0, "a", at(time)));
      driver.advanceClock(Duration.ofSeconds(6));
      assertThat(driver.output()).containsExactly(Row.of("a", "10:00", 2L));
      assertThat(driver.progress().eventTime())
          .containsEntry("watermark", "2026-01-01T10:01:50.000Z");

      driver.checkpoint().restore(3).sendTo("in", 2, "a", at("10:01:55")).endInput();
      assertThat(driver.output())
          .containsExactly(
              Row.of("a", "10:00", 2L), Row.of("a", "10:01", 1L), Row.of("a", "10:02", 1L));
      assertThat(driver.stateRows()).isZero();
    }
  }

  @Test
  void anIdlePartitionDoesNotHoldBackOneThatKeepsSending() {
    try (FlowDriver driver = countPerMinute(watermarked("in")).partitions(2).start()) {
      driver.sendTo("in", 1, "quiet", at("10:00:00"));
      for (int second = 0; second <= 70; second++) {
        driver
            .sendTo("in", 0, "busy", at("10:00:00").plusSeconds(second))
            .advanceClock(Duration.ofSeconds(1));
      }
      assertThat(driver.output())
          .containsExactlyInAnyOrder(Row.of("quiet", "10:00", 1L), Row.of("busy", "10:00", 60L));
    }
  }

  @ParameterizedTest(name = "{0} tasks")
  @ValueSource(ints = {1, 2, 3})
  void aPartitionThatIsBehindInABacklogLosesNoRow(int tasks) {
    try (FlowDriver driver =
        countPerMinute(watermarked("in")).partitions(2).sourceTasks(tasks).seed(tasks).start()) {
      driver
          .advanceClock(Duration.ofMinutes(1))
          .backlog(
              () -> {
                IntStream.range(0, 60)
                    .forEach(
                        minute ->
                            driver.sendTo("in", 0, "a", at("09:00:00").plusSeconds(minute * 60L)));
                IntStream.range(0, 3_600)
                    .forEach(
                        second -> driver.sendTo("in", 1, "a", at("09:00:00").plusSeconds(second)));
              });
      driver.endInput();
      assertThat(driver.lateRows()).isEmpty();
      assertThat(driver.output()).hasSize(60).allMatch(row -> row.getLong("n") == 61);
    }
  }

  @Test
  void oneFutureTimeIsCountedAndMakesNoRowLate() {
    try (FlowDriver driver = countPerMinute(watermarked("in")).clock(at("10:00:00")).start()) {
      driver
          .send("in", "a", at("10:00:01"))
          .send("in", "odd", Instant.parse("2099-01-01T00:00:00Z"));
      assertThat(driver.progress().sources().get(0).metrics())
          .containsEntry("numFutureRecords", "1")
          .containsEntry("lastFutureRecord", "topic in, partition 0, offset 1");

      driver.checkpoint().restore();
      IntStream.range(0, 10).forEach(i -> driver.send("in", "a", at("10:00:02").plusSeconds(i)));
      driver.send("in", "a", at("10:01:10"));
      assertThat(driver.output()).containsExactly(Row.of("a", "10:00", 11L));
    }
  }

  @ParameterizedTest(name = "{0} shuffle partitions")
  @ValueSource(strings = {"1", "3"})
  void aLateRowIsCountedAndWrittenOnce(String partitions) {
    try (FlowDriver driver =
        countPerMinute(watermarked("in"))
            .config("spark.sql.shuffle.partitions", partitions)
            .start()) {
      driver.send("in", "a", at("10:02:00")).checkpoint().send("in", "b", at("10:00:30")).restore();
      assertThat(driver.lateRows())
          .containsExactly(
              Row.of(
                  "test",
                  "in",
                  0,
                  1L,
                  "stateStoreSave",
                  at("10:00:30"),
                  at("10:01:50"),
                  driver.now(),
                  null,
                  null,
                  null));
      assertThat(driver.progress().stateOperators().get(0).numRowsDroppedByWatermark())
          .isEqualTo(1);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBranchWithoutAWatermarkTakesTheOthersAndLosesNoRow(boolean comesFirst) {
    DataFrame bare = read("bare");
    DataFrame both =
        comesFirst
            ? bare.union(watermarked("timed"))
            : watermarked("timed").unionByName(bare.select("ts", "card"));
    try (FlowDriver driver = countPerMinute(both).start()) {
      driver
          .send("timed", "a", at("10:00:01"))
          .send("timed", "a", at("10:05:00"))
          .send("bare", "a", at("10:00:02"));
      assertThat(driver.output()).isEmpty();

      driver.send("bare", "a", at("10:01:10"));
      assertThat(driver.output()).containsExactly(Row.of("a", "10:00", 2L));

      driver.advanceClock(Duration.ofSeconds(6));
      assertThat(driver.output())
          .containsExactly(Row.of("a", "10:00", 2L), Row.of("a", "10:01", 1L));
      assertThat(driver.lateRows()).isEmpty();
    }
  }

  @Test
  void aBranchOfConstantsDoesNotHoldWindowsOpen() {
    DataFrame both =
        watermarked("in").union(session.sql("SELECT 'a', TIMESTAMP '2026-01-01 10:00:00'"));
    try (FlowDriver driver = countPerMinute(both).start()) {
      driver.send("in", "a", at("10:00:01")).send("in", "a", at("10:01:10"));
      assertThat(driver.output()).containsExactly(Row.of("a", "10:00", 2L));
    }
  }

  @Test
  void theSlowerOfTwoDelaysRulesAUnion() {
    try (FlowDriver driver =
        countPerMinute(watermarked("fast").union(read("slow").withWatermark("ts", "5 minutes")))
            .start()) {
      driver
          .send("fast", "a", at("10:04:00"))
          .send("slow", "a", at("10:04:00"))
          .send("slow", "a", at("10:00:00"));
      driver.send("slow", "a", at("10:06:00"));
      assertThat(driver.output()).containsExactly(Row.of("a", "10:00", 1L));
    }
  }

  @Test
  void stateExpiresWithNoRowArriving() {
    DataFrame counts = read("in").groupBy("card").agg(expr("count(*)"));
    try (FlowDriver driver =
        FlowDriver.of(counts).config("millrace.state.ttl", "2 seconds").start()) {
      driver.send("in", "a", null).advanceClock(Duration.ofSeconds(1)).checkpoint().restore(3);
      assertThat(driver.stateRows()).isPositive();

      driver.advanceClock(Duration.ofSeconds(1));
      assertThat(driver.stateRows()).isZero();
      assertThat(driver.send("in", "a", null).output())
          .containsExactly(Row.of("a", 1L), Row.of("a", 1L));
    }
  }

  @Test
  void unboundedStateIsWarnedOfUnlessItHasATimeToLive() {
    Pipeline pipeline = Pipeline.builder("p").build();
    pipeline.createSink("out", "console", Map.of());
    DataFrame rows =
        pipeline
            .readStream()
            .format("memory")
            .name("in")
            .schema("id INT, ts TIMESTAMP")
            .load()
            .withWatermark("ts", "10 seconds");
    pipeline.updateFlow(
        "expiring", "out", Map.of("millrace.state.ttl", "1 day"), rows.dropDuplicates("id"));
    pipeline.updateFlow("within", "out", rows.dropDuplicatesWithinWatermark("id"));
    pipeline.updateFlow("total", "out", rows.agg(expr("count(*)")));
    assertThat(pipeline.explain()).doesNotContain("without bound");

    pipeline.updateFlow("growing", "out", rows.dropDuplicates("id"));
    assertThat(pipeline.explain()).contains("without bound");
    assertThat(pipeline.warnings())
        .filteredOn(warning -> warning.contains("without bound"))
        .singleElement()
        .asString()
        .contains("`growing`", "millrace.state.ttl");
  }

  @Test
  void lateRowsNeedASinkOfTheirOwn() {
    Pipeline pipeline = Pipeline.builder("p").build();
    pipeline.createSink("out", "console", Map.of());
    pipeline.createSink("side", "console", Map.of());
    DataFrame rows = pipeline.readStream().format("rate").load();
    assertThatThrownBy(
            () -> pipeline.updateFlow("f", "out", Map.of("millrace.lateRows", "out"), rows))
        .hasMessageContaining("names its target");
    assertThatThrownBy(
            () -> pipeline.updateFlow("f", "out", Map.of("millrace.lateRows", "sid"), rows))
        .hasMessageContaining("UNKNOWN_SINK");
    assertThatThrownBy(
            () ->
                pipeline.updateFlow(
                    "f",
                    "out",
                    Map.of("millrace.lateRows", "side", "millrace.deadLetter", "SIDE"),
                    rows))
        .hasMessageContaining("different columns");
    assertThatThrownBy(
            () -> rows.writeStream().format("console").config("millrace.lateRows", "side").start())
        .hasMessageContaining("lateRows(format, options)");
  }

  @Test
  void aSingleFlowWritesItsLateRows() throws Exception {
    String name = UUID.randomUUID().toString();
    try (Memory memory = new Memory();
        MemorySink late = MemorySink.named(name)) {
      memory.source.add(1, at("10:02:00")).add(2, at("10:00:00"));
      DataFrame rows =
          memory
              .read(session.readStream(), "id INT, ts TIMESTAMP")
              .withWatermark("ts", "10 seconds")
              .dropDuplicatesWithinWatermark("id");
      assertThat(
              memory.run(memory.write(rows.select("id")).lateRows("memory", Map.of("name", name))))
          .containsExactly("[1]");
      assertThat(late.rows())
          .singleElement()
          .asString()
          .contains("2026-01-01T10:00:00Z", "2026-01-01T10:01:50Z");
    }
  }
}
