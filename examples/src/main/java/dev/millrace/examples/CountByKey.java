package dev.millrace.examples;

import static dev.millrace.Functions.col;

import dev.millrace.Pipeline;
import java.nio.file.Path;
import java.util.Map;

/** Keeps a running count for each key. Arguments: brokers, storage folder. */
public final class CountByKey {
  private CountByKey() {}

  public static void main(String[] arguments) throws InterruptedException {
    Examples.run(pipeline(arguments[0], Path.of(arguments[1])));
  }

  static Pipeline pipeline(String brokers, Path storage) {
    Pipeline pipeline = Pipeline.builder("count_by_key").storage(storage).build();
    pipeline.createSink(
        "counts", "kafka", Map.of("kafka.bootstrap.servers", brokers, "topic", "counts"));
    pipeline.updateFlow(
        "event_counts",
        "counts",
        Map.of("pipelines.trigger", "RealTime", "spark.sql.shuffle.partitions", "8"),
        pipeline
            .readStream()
            .format("kafka")
            .option("kafka.bootstrap.servers", brokers)
            .option("subscribe", "events")
            .load()
            .selectExpr("CAST(key AS STRING) AS event_type")
            .groupBy(col("event_type"))
            .count());
    return pipeline;
  }
}
