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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * A pipeline with storage and outputs of its own: the same query, once for each kind of delivery on
 * each Kafka client.
 */
final class Deployment {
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
      %s
      sinks:
      %s
      flows:
      %s
      """;

  private static final String SOURCES =
      """
        payments_%4$s:
          format: kafka
          options: {kafka.bootstrap.servers: "%1$s", subscribe: %2$s, startingOffsets: earliest, millrace.kafka.client: %4$s}
        confirmations_%4$s:
          format: kafka
          options: {kafka.bootstrap.servers: "%1$s", subscribe: %3$s, startingOffsets: earliest, millrace.kafka.client: %4$s, maxPartitions: 1}
      """;

  private static final String SQL =
      """
      WITH paid AS (
        SELECT DISTINCT ON (id) WITHIN WATERMARK *
        FROM (SELECT p.* FROM (
          SELECT from_json(CAST(value AS STRING), 'id BIGINT, card STRING, cents BIGINT, time TIMESTAMP') AS p
          FROM payments_%1$s)) WATERMARK time DELAY OF INTERVAL 10 SECONDS),
      confirmed AS (
        SELECT * FROM (SELECT c.* FROM (
          SELECT from_json(CAST(value AS STRING), 'id BIGINT, fee BIGINT, time TIMESTAMP') AS c
          FROM confirmations_%1$s)) WATERMARK time DELAY OF INTERVAL 10 SECONDS)
      SELECT window.start, card, count(*) AS payments, count(fee) AS confirmed,
        sum(cents) AS cents, sum(fee) AS fees, sum(id) AS ids
      FROM (SELECT p.*, c.fee FROM paid p LEFT JOIN confirmed c
        ON c.id = p.id AND c.time BETWEEN p.time AND p.time + INTERVAL 3 SECONDS)
      GROUP BY card, window(time, '10 seconds', '5 seconds')
      """;

  private final LocalBroker broker;
  private final Feed feed;
  private final Path pipeline;
  private final List<Flow> flows;
  private final Map<Flow, String> topics = new HashMap<>();

  Deployment(Path folder, LocalBroker broker, Feed feed, List<Flow> flows) throws IOException {
    this.broker = broker;
    this.feed = feed;
    this.flows = flows;
    flows.stream()
        .filter(flow -> flow.delivery() != Flow.Delivery.EXACTLY_ONCE_FILES)
        .forEach(flow -> topics.put(flow, broker.newTopic("results", 2)));
    pipeline = Files.createDirectories(folder).resolve("pipeline.yaml");
    Files.writeString(
        pipeline,
        PIPELINE.formatted(
            flows.stream()
                .map(Flow::client)
                .distinct()
                .map(
                    client ->
                        SOURCES.formatted(
                            broker.bootstrapServers(),
                            feed.payments(),
                            feed.confirmations(),
                            client))
                .collect(joining()),
            flows.stream()
                .map(flow -> "  " + flow.name() + ": " + sink(flow))
                .collect(joining("\n")),
            flows.stream()
                .map(
                    flow ->
                        "  - name: "
                            + flow.name()
                            + "\n    target: "
                            + flow.name()
                            + "\n    sql: |\n"
                            + SQL.formatted(flow.client()).indent(6))
                .collect(joining())));
  }

  private String sink(Flow flow) {
    return switch (flow.delivery()) {
      case AT_LEAST_ONCE_KAFKA -> kafkaSink(flow, "millrace.kafka.client: " + flow.client());
      case EXACTLY_ONCE_KAFKA -> kafkaSink(flow, "millrace.delivery: exactly-once");
      case EXACTLY_ONCE_FILES ->
          "{format: json, options: {path: %s, millrace.delivery: exactly-once}}"
              .formatted(flow.name());
    };
  }

  private String kafkaSink(Flow flow, String option) {
    return "{format: kafka, options: {kafka.bootstrap.servers: '%s', topic: %s, %s}}"
        .formatted(broker.bootstrapServers(), topics.get(flow), option);
  }

  Life start() throws IOException {
    return new Life(pipeline);
  }

  /**
   * Runs until every flow has read all of the feed, and stops cleanly. Open windows stay in the
   * state. Returns {@link Journal#clients}.
   */
  Set<String> catchUp() throws IOException, InterruptedException {
    try (Life life = start()) {
      life.await(
          "the end of the input",
          journal ->
              journal.progress().values().stream()
                      .filter(report -> offsets(report) == feed.records())
                      .count()
                  == flows.size());
      life.stop();
      return life.journal().clients();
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
  List<String> output(Flow flow) throws IOException {
    String topic = topics.get(flow);
    return topic == null
        ? OutputFiles.lines(pipeline.resolveSibling(flow.name()))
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
