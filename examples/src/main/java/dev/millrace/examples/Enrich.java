package dev.millrace.examples;

import static dev.millrace.Functions.broadcast;
import static dev.millrace.Functions.expr;

import dev.millrace.Pipeline;
import java.nio.file.Path;
import java.util.Map;

/**
 * Looks each value up in a table. Arguments: brokers, storage folder, a CSV file of words and
 * labels.
 */
public final class Enrich {
  private Enrich() {}

  public static void main(String[] arguments) throws InterruptedException {
    Examples.run(pipeline(arguments[0], Path.of(arguments[1]), Path.of(arguments[2])));
  }

  static Pipeline pipeline(String brokers, Path storage, Path labels) {
    Pipeline pipeline = Pipeline.builder("enrich").storage(storage).build();
    pipeline
        .read()
        .format("csv")
        .option("header", true)
        .option("refresh", "1 minute")
        .load(labels.toString())
        .createOrReplaceTempView("shop.reference.labels");
    pipeline.createSink(
        "enriched", "kafka", Map.of("kafka.bootstrap.servers", brokers, "topic", "enriched"));
    pipeline.updateFlow(
        "enrich",
        "enriched",
        Map.of("pipelines.trigger", "RealTime"),
        pipeline
            .readStream()
            .format("kafka")
            .option("kafka.bootstrap.servers", brokers)
            .option("subscribe", "events")
            .load()
            .withColumn("text", expr("CAST(value AS STRING)"))
            .join(broadcast(pipeline.read().table("shop.reference.labels")), expr("text = word"))
            .selectExpr("CAST(key AS STRING) AS event", "label", "timestamp"));
    return pipeline;
  }
}
