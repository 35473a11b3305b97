package dev.millrace.examples;

import dev.millrace.Pipeline;
import java.nio.file.Path;
import java.util.Map;

/** Selects key and value as text, and the timestamp. Arguments: brokers, storage folder. */
public final class CastToText {
  private CastToText() {}

  public static void main(String[] arguments) throws InterruptedException {
    Examples.run(pipeline(arguments[0], Path.of(arguments[1])));
  }

  static Pipeline pipeline(String brokers, Path storage) {
    Pipeline pipeline = Pipeline.builder("cast_to_text").storage(storage).build();
    pipeline.createSink(
        "texts", "kafka", Map.of("kafka.bootstrap.servers", brokers, "topic", "texts"));
    pipeline.updateFlow(
        "cast",
        "texts",
        Map.of("pipelines.trigger", "RealTime", "pipelines.trigger.interval", "5 minutes"),
        pipeline
            .readStream()
            .format("kafka")
            .option("kafka.bootstrap.servers", brokers)
            .option("subscribe", "events")
            .option("startingOffsets", "latest")
            .load()
            .selectExpr("CAST(key AS STRING)", "CAST(value AS STRING)", "timestamp"));
    return pipeline;
  }
}
