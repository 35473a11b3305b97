package dev.millrace.internal.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.DataFrame;
import dev.millrace.FlowDriver;
import dev.millrace.Row;
import dev.millrace.Session;
import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.broker.junit.OnBothClients;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stages, idle partitions and late rows over a real broker, through the command line. */
@OnBothClients
class StatefulKafkaTest {
  private static final Instant START = Instant.parse("2026-01-01T10:00:00Z");

  private final LocalBroker broker = LocalBroker.shared();
  @TempDir Path folder;

  private Path pipeline(String input, String output, int tasks, String conf, String sql)
      throws IOException {
    return Files.writeString(
        folder.resolve("flow.yaml"),
        """
        continuous: false
        sources:
          events:
            format: kafka
            options: {kafka.bootstrap.servers: "%1$s", subscribe: %2$s, startingOffsets: earliest, maxPartitions: %4$d}
        sinks:
          out: {format: kafka, options: {kafka.bootstrap.servers: "%1$s", topic: %3$s}}
          late: {format: json, options: {path: late}}
        flows:
          - name: counts
            target: out
            spark_conf: {millrace.outputMode: append, %5$s}
            sql: "%6$s"
        """
            .formatted(broker.bootstrapServers(), input, output, tasks, conf, sql));
  }

  private static ProducerRecord<String, String> record(
      String topic, int partition, int second, String value) {
    return new ProducerRecord<>(
        topic, partition, START.plusSeconds(second).toEpochMilli(), null, value);
  }

  private void send(List<ProducerRecord<String, String>> records) {
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", broker.bootstrapServers()),
            new StringSerializer(),
            new StringSerializer())) {
      assertThat(records.stream().map(producer::send).toList()).allSatisfy(Future::get);
    }
  }

  private String input(int partitions) {
    String topic = "timed-" + UUID.randomUUID();
    broker.createTopic(topic, partitions, Map.of("retention.ms", "-1"));
    return topic;
  }

  @Test
  void threeStagesOfEightTwentyAndTwentyTasksExplainAs48SlotsAndRun() throws Exception {
    String input = input(8);
    String output = broker.newTopic("counts", 1);
    // Each event comes twice, in two of seven partitions; the eighth stays empty.
    send(
        IntStream.range(0, 1_200)
            .mapToObj(i -> record(input, i % 7, i / 2, "card" + i / 2 % 3))
            .toList());
    Path file =
        pipeline(
            input,
            output,
            8,
            "spark.sql.shuffle.partitions: 20",
            "SELECT CAST(count(*) AS STRING) AS value FROM (SELECT DISTINCT value AS card, timestamp FROM events WATERMARK timestamp DELAY OF INTERVAL 10 SECONDS) GROUP BY window(timestamp, '1 minute'), card");

    assertThat(Cli.run("explain", file).out()).contains("8 + 20 + 20 = 48 slots");
    assertThat(Cli.run("run", file).err())
        .contains("Rows read: 1,200; written: 30;")
        .doesNotContain("late");
    assertThat(broker.readAll(output)).hasSize(30).allMatch(record -> record.value().equals("20"));
  }

  @Test
  void lateRowsReachTheSinkThatThePipelineFileNames() throws Exception {
    String input = input(1);
    send(
        List.of(
            record(input, 0, 0, "first"),
            record(input, 0, 120, "second"),
            record(input, 0, 5, "tardy")));
    Path file =
        pipeline(
            input,
            broker.newTopic("counts", 1),
            1,
            "spark.sql.shuffle.partitions: 3, millrace.lateRows: late",
            "SELECT count(*) AS n FROM events WATERMARK timestamp DELAY OF INTERVAL 10 SECONDS GROUP BY window(timestamp, '1 minute')");

    assertThat(Cli.run("explain", file).out()).contains("Write late rows to late");
    assertThat(Cli.run("run", file).err()).contains("written: 2;", "; late: 1.");
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder.resolve("late"))) {
      for (Path each : files.toList()) {
        lines.addAll(Files.readAllLines(each));
      }
    }
    assertThat(lines).hasSize(1);
    JsonNode late = new ObjectMapper().readTree(lines.get(0));
    assertThat(late.get("offset").asInt()).isEqualTo(2);
    assertThat(late.get("value").binaryValue()).asString(UTF_8).isEqualTo("tardy");
  }

  @Test
  void theDriverStandsInForAKafkaSource() {
    DataFrame numbers =
        Session.builder()
            .build()
            .readStream()
            .format("kafka")
            .name("events")
            .option("kafka.bootstrap.servers", broker.bootstrapServers())
            .option("subscribe", "never-created")
            .load()
            .selectExpr("CAST(CAST(value AS STRING) AS INT)");
    try (FlowDriver driver = FlowDriver.of(numbers).deadLetters().start()) {
      driver
          .send("events", Row.named(Map.of("value", "7")))
          .send("events", Row.named(Map.of("value", "x")));
      assertThat(driver.output()).containsExactly(Row.of(7));
      assertThat(driver.deadLetters())
          .singleElement()
          .extracting(letter -> letter.get("value"))
          .isEqualTo("x".getBytes(UTF_8));
    }
  }
}
