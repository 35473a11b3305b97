package dev.millrace.internal.benchmark.kill;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.launcher.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * A pipeline with storage and outputs of its own: the same query, once for each kind of delivery.
 */
final class Deployment {
  static final String AT_LEAST_ONCE = "at_least_once_kafka";
  private static final String KAFKA = "exactly_once_kafka";
  private static final String FILES = "exactly_once_files";
  static final List<String> FLOWS = List.of(AT_LEAST_ONCE, KAFKA, FILES);

  private static final String PIPELINE =
      """
      name: kill
      storage: storage
      spark_conf:
        spark.sql.session.timeZone: UTC
        spark.sql.shuffle.partitions: 2
        pipelines.trigger.interval: 400 milliseconds
        millrace.progressInterval: 250 milliseconds
        millrace.outputMode: append
        millrace.idleTimeout: 1 hour # A pause of the feed must not make rows late.
      sources:
        payments:
          format: kafka
          options: {kafka.bootstrap.servers: "%1$s", subscribe: %2$s, startingOffsets: earliest}
        confirmations:
          format: kafka
          options: {kafka.bootstrap.servers: "%1$s", subscribe: %3$s, startingOffsets: earliest, maxPartitions: 1}
      sinks:
        at_least_once_kafka:
          format: kafka
          options: {kafka.bootstrap.servers: "%1$s", topic: %4$s}
        exactly_once_kafka:
          format: kafka
          options: {kafka.bootstrap.servers: "%1$s", topic: %5$s, millrace.delivery: exactly-once}
        exactly_once_files:
          format: json
          options: {path: output, millrace.delivery: exactly-once}
      flows:
      """;

  private static final String SQL =
      """
      WITH paid AS (
        SELECT DISTINCT ON (id) WITHIN WATERMARK *
        FROM (SELECT p.* FROM (
          SELECT from_json(CAST(value AS STRING), 'id BIGINT, card STRING, cents BIGINT, time TIMESTAMP') AS p
          FROM payments)) WATERMARK time DELAY OF INTERVAL 10 SECONDS),
      confirmed AS (
        SELECT * FROM (SELECT c.* FROM (
          SELECT from_json(CAST(value AS STRING), 'id BIGINT, fee BIGINT, time TIMESTAMP') AS c
          FROM confirmations)) WATERMARK time DELAY OF INTERVAL 10 SECONDS)
      SELECT window.start, card, count(*) AS payments, count(fee) AS confirmed,
        sum(cents) AS cents, sum(fee) AS fees, sum(id) AS ids
      FROM (SELECT p.*, c.fee FROM paid p LEFT JOIN confirmed c
        ON c.id = p.id AND c.time BETWEEN p.time AND p.time + INTERVAL 3 SECONDS)
      GROUP BY card, window(time, '10 seconds', '5 seconds')
      """;

  private final LocalBroker broker;
  private final Feed feed;
  private final Path pipeline;
  private final Map<String, String> topics;

  Deployment(Path folder, LocalBroker broker, Feed feed) throws IOException {
    this.broker = broker;
    this.feed = feed;
    pipeline = Files.createDirectories(folder).resolve("pipeline.yaml");
    topics =
        Map.of(AT_LEAST_ONCE, broker.newTopic("results", 2), KAFKA, broker.newTopic("results", 2));
    Files.writeString(
        pipeline,
        PIPELINE.formatted(
                broker.bootstrapServers(),
                feed.payments(),
                feed.confirmations(),
                topics.get(AT_LEAST_ONCE),
                topics.get(KAFKA))
            + FLOWS.stream()
                .map(
                    flow ->
                        "  - name: "
                            + flow
                            + "\n    target: "
                            + flow
                            + "\n    sql: |\n"
                            + SQL.indent(6))
                .collect(joining()));
  }

  Life start() throws IOException {
    return new Life(pipeline);
  }

  /**
   * Runs until every flow has read all of the feed, and stops cleanly. Open windows stay in the
   * state.
   */
  void catchUp() throws IOException, InterruptedException {
    try (Life life = start()) {
      life.await(
          "the end of the input",
          journal ->
              journal.progress().values().stream()
                      .filter(report -> offsets(report) == feed.records())
                      .count()
                  == FLOWS.size());
      life.stop();
    }
  }

  private static long offsets(JsonNode report) {
    long sum = 0;
    for (JsonNode topics : report.findValues("endOffset")) {
      for (JsonNode partitions : topics) {
        for (JsonNode offset : partitions) {
          sum += offset.asLong();
        }
      }
    }
    return sum;
  }

  /** What a reader of committed rows sees. */
  List<String> output(String flow) throws IOException {
    String topic = topics.get(flow);
    return topic == null
        ? OutputFiles.lines(pipeline.resolveSibling("output"))
        : broker.readAll(topic).stream().map(ConsumerRecord::value).toList();
  }

  /** Every entry of every operator in the last checkpoint. */
  List<String> state(String flow) throws IOException {
    List<String> entries = new ArrayList<>();
    for (JsonNode state : new ObjectMapper().readTree(stateCommand(flow).get(0)).path("states")) {
      String name = state.path("name").asText();
      stateCommand(flow, "--dump=" + name).forEach(entry -> entries.add(name + ": " + entry));
    }
    return entries;
  }

  private List<String> stateCommand(String flow, String... options) throws IOException {
    String[] arguments =
        Stream.concat(
                Stream.of("state", pipeline.resolveSibling("storage").toString(), "--flow=" + flow),
                Stream.of(options))
            .toArray(String[]::new);
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    if (Main.execute(new PrintWriter(out), new PrintWriter(err), arguments) != 0) {
      throw new IOException(err.toString());
    }
    return out.toString().lines().toList();
  }
}
