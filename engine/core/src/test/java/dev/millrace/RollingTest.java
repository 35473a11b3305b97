package dev.millrace;

import static dev.millrace.Functions.col;
import static dev.millrace.Functions.lag;
import static dev.millrace.Functions.row_number;
import static dev.millrace.Functions.sum;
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

class RollingTest {
  private static final String MINUTE =
      "(PARTITION BY card ORDER BY ts RANGE INTERVAL 1 MINUTE PRECEDING)";

  private final Session session = Session.builder().build();
  private final DataFrame payments =
      session
          .readStream()
          .format("memory")
          .name("in")
          .schema("card STRING, ts TIMESTAMP, amount DOUBLE")
          .load()
          .withWatermark("ts", "1 hour");

  @Test
  void dataFramesHaveSparksWindows() {
    WindowSpec byCard = Window.partitionBy("card").orderBy(col("ts"), col("amount").desc());
    DataFrame rows =
        payments
            .withColumn("n", row_number().over(byCard))
            .select(
                col("n"),
                lag("amount", 1, 0).over(byCard),
                sum("amount").over(byCard.rowsBetween(Window.unboundedPreceding(), -1)),
                sum("amount")
                    .over(byCard.orderBy("ts").rangeBetween(Duration.ofSeconds(-5), Duration.ZERO)),
                sum("amount")
                    .over(
                        Window.orderBy(col("ts").cast("long"))
                            .rangeBetween(-10, Window.currentRow())));
    try (FlowDriver driver =
        FlowDriver.of(rows).config("millrace.over.emit", "watermark").start()) {
      driver.send("in", "a", at(10), 4.0).send("in", "a", at(0), 1.0).send("in", "a", at(0), 2.0);
      assertThat(driver.advanceWatermark(at(10)).output())
          .containsExactlyInAnyOrder(Row.of(1, 0.0, null, 3.0, 3.0), Row.of(2, 2.0, 2.0, 3.0, 3.0));
      assertThat(driver.advanceWatermark(at(11)).output()).endsWith(Row.of(3, 1.0, 3.0, 4.0, 7.0));
    }
  }

  @Test
  void aValueThatHasLeftTheFrameLeavesNoTrace() {
    try (FlowDriver driver = start("sum(amount) OVER " + MINUTE)) {
      driver
          .send("in", "a", at(0), 1e300)
          .send("in", "a", at(1), Double.NaN)
          .send("in", "a", at(30), 0.25)
          .send("in", "a", at(62), 0.5);
      assertThat(driver.output()).endsWith(Row.of(0.75));
    }
  }

  @Test
  void onlyASumWithinOneFrameOverflows() {
    try (FlowDriver driver =
        FlowDriver.of(payments.selectExpr("sum(CAST(amount AS BIGINT)) OVER " + MINUTE))
            .deadLetters()
            .start()) {
      for (int i = 0; i < 40; i++) {
        driver.send("in", "a", at(i * 61), 6e18);
      }
      driver.send("in", "a", at(1), 6e18).send("in", "a", at(2), 1.0);
      assertThat(driver.deadLetters()).hasSize(1);
      assertThat(driver.output()).hasSize(41).endsWith(Row.of(6_000_000_000_000_000_001L));
    }
  }

  @Test
  void lateRowsAreDroppedAndRowsWithoutATimeStandAlone() {
    try (FlowDriver driver = start("count(*) OVER " + MINUTE)) {
      driver
          .send("in", "a", at(5), 1.0)
          .advanceWatermark(at(10))
          .send("in", "a", at(9), 1.0)
          .send("in", "a", null, 1.0)
          .send("in", "a", at(10), 1.0);
      assertThat(driver.output()).containsExactly(Row.of(1L), Row.of(1L), Row.of(2L));
      assertThat(driver.progress().stateOperators().get(0).numRowsDroppedByWatermark())
          .isEqualTo(1);
    }
  }

  @Test
  void rollsOverClosedWindows() {
    DataFrame rows =
        payments
            .groupBy(Functions.expr("window(ts, '1 minute')"))
            .count()
            .selectExpr(
                "collect_list(count) OVER (ORDER BY window.end RANGE INTERVAL 1 MINUTE PRECEDING)");
    try (FlowDriver driver =
        FlowDriver.of(rows).config("millrace.over.emit", "watermark").start()) {
      driver
          .send("in", "a", at(1), 1.0)
          .send("in", "a", at(61), 1.0)
          .send("in", "a", at(62), 1.0)
          .send("in", "a", at(121), 1.0);
      assertThat(driver.advanceWatermark(at(180)).output().stream().map(row -> row.get(0)))
          .containsExactly(List.of(1L), List.of(1L, 2L), List.of(2L, 1L));
    }
  }

  @Test
  void lagCanIgnoreNulls() {
    try (FlowDriver driver = start("lag(amount) IGNORE NULLS OVER (ORDER BY ts)")) {
      driver.send("in", "a", at(1), 1.0).send("in", "a", at(2), null).send("in", "a", at(3), 3.0);
      assertThat(driver.output().stream().map(row -> row.get(0))).containsExactly(null, 1.0, 1.0);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"immediate", "watermark"})
  void stateStaysFlat(String mode) {
    DataFrame rows =
        payments.selectExpr(
            "count(*) OVER " + MINUTE,
            "row_number() OVER (ORDER BY ts)",
            "lag(amount, 30) OVER (ORDER BY ts)");
    try (FlowDriver driver = FlowDriver.of(rows).config("millrace.over.emit", mode).start()) {
      for (int i = 0; i < 4_000; i++) {
        driver.send("in", i % 2 == 0 ? "hot" : "card " + i, at(i), 1.0);
        if (i % 100 == 99) {
          assertThat(driver.advanceWatermark(at(i)).stateRows()).isLessThan(120);
        }
      }
    }
  }

  @Test
  void aRangeLeavesNothingBehind() {
    try (FlowDriver driver = start("count(*) OVER " + MINUTE)) {
      for (int i = 0; i < 500; i++) {
        driver.send("in", "a", at(i * 7 % 100), 1.0);
      }
      assertThat(driver.advanceWatermark(at(160)).stateRows()).isZero();
    }
  }

  @Test
  void theTtlForgetsAKeyOnlyOnceItsRowsAreWritten() {
    try (FlowDriver driver =
        FlowDriver.of(payments.selectExpr("row_number() OVER (PARTITION BY card ORDER BY ts)"))
            .config("millrace.over.emit", "watermark")
            .config("millrace.state.ttl", "1 minute")
            .start()) {
      driver
          .send("in", "a", at(1), 1.0)
          .send("in", "a", at(2), 1.0)
          .advanceClock(Duration.ofMinutes(2));
      assertThat(driver.advanceWatermark(at(3)).output()).containsExactly(Row.of(1), Row.of(2));
      assertThat(driver.advanceClock(Duration.ofMinutes(2)).stateRows()).isZero();
    }
  }

  @Test
  void columnsHaveSparksNames() {
    try (FlowDriver driver =
        FlowDriver.of(
                payments.selectExpr(
                    "count(*) OVER (PARTITION BY card ORDER BY ts)",
                    "lag(card) OVER (ORDER BY ts)"))
            .start()) {
      assertThat(driver.send("in", "a", at(1), 1.0).output().get(0).fieldNames())
          .containsExactly(
              "count(1) OVER (PARTITION BY card ORDER BY ts ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)",
              "lag(card, 1, NULL) OVER (ORDER BY ts ASC NULLS FIRST ROWS BETWEEN -1 FOLLOWING AND -1 FOLLOWING)");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      sum(amount) OVER (PARTITION BY card) | needs an ORDER BY
      sum(amount) OVER (ORDER BY ts DESC) | ascending
      sum(amount) OVER (ORDER BY card) | Put the time first
      sum(amount) OVER (ORDER BY ts ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) | past the current row
      sum(amount) OVER (ORDER BY ts ROWS BETWEEN 1 PRECEDING AND 2 PRECEDING) | WRONG_COMPARISON
      sum(amount) OVER (ORDER BY ts RANGE 10 PRECEDING) | RANGE_FRAME_INVALID_TYPE
      sum(amount) OVER (ORDER BY ts, card RANGE INTERVAL 1 DAY PRECEDING) | RANGE_FRAME_MULTI_ORDER
      sum(amount) OVER w | MISSING_WINDOW_SPECIFICATION
      count(DISTINCT card) OVER (ORDER BY ts) | DISTINCT_WINDOW_FUNCTION_UNSUPPORTED
      abs(amount) OVER (ORDER BY ts) | UNSUPPORTED_EXPR_FOR_WINDOW
      lead(amount) OVER (ORDER BY ts) | has not come yet
      lag(amount) | WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE
      max(lag(amount) OVER (ORDER BY ts)) | WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE
      """)
  void refusesWhatAStreamCannotAnswer(String item, String reason) {
    assertThatThrownBy(() -> start(item).close())
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining(reason);
  }

  private FlowDriver start(String item) {
    return FlowDriver.of(payments.selectExpr(item)).start();
  }

  private static Instant at(long seconds) {
    return Instant.ofEpochSecond(seconds);
  }
}
