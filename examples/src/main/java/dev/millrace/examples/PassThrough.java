package dev.millrace.examples;

import dev.millrace.Pipeline;
import java.nio.file.Path;
import java.util.Map;

/** Copies a topic's records to another, unchanged. Arguments: brokers, storage folder. */
public final class PassThrough {
  private PassThrough() {}

  public static void main(String[] arguments) throws InterruptedException {
    Examples.run(pipeline(arguments[0], Path.of(arguments[1])));
  }

  static Pipeline pipeline(String brokers, Path storage) {
    Pipeline pipeline = Pipeline.builder("pass_through").storage(storage).build();
    pipeline.createSink(
        "copies", "kafka", Map.of("kafka.bootstrap.servers", brokers, "topic", "copies"));
    pipeline.updateFlow(
        "copy",
        "copies",
        Map.of("pipelines.trigger", "RealTime"),
        pipeline
            .readStream()
            .format("kafka")
            .option("kafka.bootstrap.servers", brokers)
            .option("subscribe", "events")
            .load());
    return pipeline;
  }
}
