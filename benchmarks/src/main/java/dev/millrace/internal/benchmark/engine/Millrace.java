package dev.millrace.internal.benchmark.engine;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Millrace as users run it: {@code bin/millrace run} on a pipeline file with default settings. */
final class Millrace implements Engine {
  private static final String BROKERS = "kafka.bootstrap.servers";

  @Override
  public String name() {
    return "millrace";
  }

  @Override
  public ProcessBuilder launcher(Job job) throws IOException {
    Map<String, String> input =
        Map.of(
            BROKERS, job.brokers(), "subscribe", job.inputTopic(), "startingOffsets", "earliest");
    Map<String, String> output = Map.of(BROKERS, job.brokers(), "topic", job.outputTopic());
    Path file = job.folder().resolve("pipeline.json");
    new ObjectMapper()
        .writeValue(
            file.toFile(),
            Map.of(
                "name",
                "benchmark",
                "continuous",
                true,
                "storage",
                "storage",
                "sources",
                Map.of("events", Map.of("format", "kafka", "options", input)),
                "sinks",
                Map.of("results", Map.of("format", "kafka", "options", output)),
                "flows",
                List.of(Map.of("name", "job", "target", "results", "sql", job.workload().sql()))));
    return Jvm.millrace("run", file.toString());
  }
}
