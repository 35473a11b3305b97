package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.errors.AnalysisException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** OVER that waits for the watermark, on the rows that a window has written. */
class RollingOverWindowsTest {
  private static final String MINUTES =
      "(SELECT window, count(*) AS n FROM payments GROUP BY window(ts, '1 minute'))";

  @Test
  void windowTimeFollowsTheWatermark() {
    try (FlowDriver driver = start("window_time(window)")) {
      for (long second : new long[] {1, 61, 62, 121}) {
        driver.send("in", Instant.ofEpochSecond(second));
      }
      assertThat(driver.advanceWatermark(Instant.ofEpochSecond(120)).output())
          .containsExactly(Row.of(1L), Row.of(3L));
    }
  }

  @Test
  void anEndlessFlowRefusesAnOrderThatNoWatermarkBounds() {
    assertThatThrownBy(() -> start("window.start").close())
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("window_time(window)");
  }

  @Test
  void theEndOfAFiniteInputReleasesAnyOrder(@TempDir Path folder) throws Exception {
    Path input =
        Files.writeString(
            folder.resolve("in.jsonl"),
            "{\"ts\":\"2025-01-01 00:01:01\"}\n{\"ts\":\"2025-01-01 00:00:01\"}\n{\"ts\":\"2025-01-01 00:01:02\"}\n{\"ts\":\"2025-01-01 00:02:01\"}\n");
    Path output = folder.resolve("out");
    try (Pipeline pipeline =
        Pipeline.builder("totals")
            .continuous(false)
            .config("millrace.over.emit", "watermark")
            .build()) {
      pipeline
          .readStream()
          .format("json")
          .schema("ts TIMESTAMP")
          .option("path", input.toString())
          .load()
          .withWatermark("ts", "2 minutes")
          .createOrReplaceTempView("payments");
      pipeline.createSink("out", "json", Map.of("path", output.toString()));
      pipeline.updateFlow("totals", "out", pipeline.sql(totals("window.start")));
      pipeline.start().awaitTermination();
    }
    List<String> lines = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(output, "*.jsonl")) {
      for (Path file : files) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    assertThat(lines).containsExactly("{\"total\":1}", "{\"total\":3}", "{\"total\":4}");
  }

  private static String totals(String order) {
    return "SELECT sum(n) OVER (ORDER BY %s) AS total FROM %s".formatted(order, MINUTES);
  }

  private static FlowDriver start(String order) {
    Session session = Session.builder().build();
    session
        .readStream()
        .format("memory")
        .name("in")
        .schema("ts TIMESTAMP")
        .load()
        .withWatermark("ts", "1 hour")
        .createOrReplaceTempView("payments");
    return FlowDriver.of(session.sql(totals(order)))
        .config("millrace.over.emit", "watermark")
        .start();
  }
}
