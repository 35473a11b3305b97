package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FlowDriverTest {
  private final Session session = Session.builder().build();
  private final DataFrame payments =
      session
          .readStream()
          .format("memory")
          .name("payments")
          .schema("card STRING, amount INT")
          .load();

  @Test
  void restoresStateAtAnotherParallelismAndReplays() {
    try (FlowDriver driver =
        FlowDriver.of(payments.groupBy("card").agg(Functions.expr("sum(amount) AS total")))
            .partitions(3)
            .start()) {
      driver
          .send("payments", "a", 1)
          .send("payments", "b", 2)
          .checkpoint()
          .send("payments", "a", 3);
      driver.restore(5).send("payments", "b", 4).restore(1).endInput();
      assertThat(driver.output())
          .containsExactly(Row.of("a", 1L), Row.of("b", 2L), Row.of("a", 4L), Row.of("b", 6L));
      assertThat(driver.output().get(3).getLong("TOTAL")).isEqualTo(6);
      assertThat(driver.stateRows()).isEqualTo(2);
    }
  }

  @Test
  void passesNestedValuesThrough() {
    DataFrame rows =
        session
            .readStream()
            .format("memory")
            .name("in")
            .schema(
                "price DECIMAL(4,2), stops ARRAY<STRUCT<city: STRING, n: BIGINT>>, tags MAP<STRING, DATE>")
            .load();
    Map<String, LocalDate> tags = Map.of("due", LocalDate.of(2026, 1, 1));
    try (FlowDriver driver = FlowDriver.of(rows).start()) {
      driver.send("in", 1.5, List.of(Row.of("Oslo", 1), Row.named(Map.of("N", 2))), tags);
      assertThat(driver.output())
          .containsExactly(
              Row.of(new BigDecimal("1.50"), List.of(Row.of("Oslo", 1L), Row.of(null, 2L)), tags));
    }
  }

  @Test
  void refusesMistakesAndGoesOn() {
    try (FlowDriver driver = FlowDriver.of(payments).start()) {
      assertThatThrownBy(() -> driver.send("payment", "a", 1)).hasMessageContaining("[payments]");
      assertThatThrownBy(() -> driver.send("payments", "a")).hasMessageContaining("[card, amount]");
      assertThatThrownBy(() -> driver.send("payments", "a", 1L << 40))
          .hasMessageContaining("`amount`");
      assertThatThrownBy(() -> driver.sendTo("payments", 1, "a", 1))
          .hasMessageContaining("no partition 1");
      assertThatThrownBy(() -> driver.restore(0))
          .hasMessageContaining("spark.sql.shuffle.partitions");
      assertThat(driver.send("payments", "a", 1).restore().endInput().output())
          .containsExactly(Row.of("a", 1));
      assertThatThrownBy(() -> driver.send("payments", "a", 1)).hasMessageContaining("has ended");
    }
  }

  @Test
  void throwsWhatWouldStopTheFlowAndStaysStopped() {
    try (FlowDriver driver = FlowDriver.of(payments.selectExpr("6 div amount")).start()) {
      assertThatThrownBy(() -> driver.send("payments", "a", 0))
          .hasMessageContaining("DIVIDE_BY_ZERO")
          .hasMessageContaining("offset 0");
      assertThatThrownBy(driver::checkpoint).hasMessageContaining("DIVIDE_BY_ZERO");
    }
  }

  @Test
  void advancesTheWatermarkExactly() {
    DataFrame timed =
        session
            .readStream()
            .format("memory")
            .name("in")
            .schema("ts TIMESTAMP")
            .load()
            .withWatermark("ts", "1 hour");
    try (FlowDriver driver = FlowDriver.of(timed).partitions(2).sourceTasks(3).start()) {
      driver.advanceWatermark(Instant.parse("2030-01-01T00:00:00Z")).checkpoint().restore();
      driver.advanceClock(Duration.ofSeconds(10));
      assertThat(driver.progress().eventTime())
          .containsEntry("watermark", "2030-01-01T00:00:00.000Z");
    }
  }
}
