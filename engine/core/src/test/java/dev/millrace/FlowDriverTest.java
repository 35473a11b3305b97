package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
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
