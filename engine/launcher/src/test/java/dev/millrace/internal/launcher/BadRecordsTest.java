package dev.millrace.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.broker.junit.OnBothClients;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Dead letters from Kafka to Kafka, through the command line. */
@OnBothClients
class BadRecordsTest {
  private static final String PARSE =
      "SELECT v.id, 100 div v.n AS share FROM (SELECT from_json(CAST(value AS STRING), 'id INT, n INT', map('mode', 'FAILFAST')) v FROM events)";
  private static final String GUARDED = "{millrace.deadLetter: dead}";

  private final LocalBroker broker = LocalBroker.shared();
  private final String input = broker.newTopic("events", 2);
  private final String dead = broker.newTopic("dead", 1);
  private final String output = input + "-out";
  private String compression = "none";
  @TempDir Path folder;

  @BeforeEach
  void createOutput() {
    broker.createTopic(output, 1, Map.of("max.message.bytes", "200000"));
  }

  private Cli run(String conf, String sql) throws IOException {
    return Cli.run(
        "run",
        Files.writeString(
            folder.resolve("flow.yaml"),
            """
        continuous: false
        storage: storage
        sources:
          events:
            format: kafka
            options: {kafka.bootstrap.servers: "%1$s", subscribe: %2$s, startingOffsets: earliest}
        sinks:
          out: {format: kafka, options: {kafka.bootstrap.servers: "%1$s", topic: %3$s, kafka.compression.type: %7$s}}
          dead: {format: kafka, options: {kafka.bootstrap.servers: "%1$s", topic: %4$s}}
        flows:
          - name: shares
            target: out
            spark_conf: %5$s
            sql: "%6$s"
        """
                .formatted(
                    broker.bootstrapServers(), input, output, dead, conf, sql, compression)));
  }

  /** Record {@code i} goes to partition {@code i % 2}; every third has no key. */
  private void send(List<byte[]> values) {
    try (KafkaProducer<byte[], byte[]> producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", broker.bootstrapServers()),
            new ByteArraySerializer(),
            new ByteArraySerializer())) {
      List<Future<?>> sent = new ArrayList<>();
      for (int i = 0; i < values.size(); i++) {
        sent.add(producer.send(new ProducerRecord<>(input, i % 2, key(i), values.get(i))));
      }
      producer.flush();
      assertThat(sent).allSatisfy(Future::get);
    }
  }

  private static byte[] key(int index) {
    return index % 3 == 0 ? null : new byte[] {(byte) 0xff, (byte) index};
  }

  /** In Latin-1, so that `ÿ` is a byte that UTF-8 never has. */
  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.ISO_8859_1);
  }

  private List<JsonNode> letters() throws IOException {
    List<JsonNode> letters = new ArrayList<>();
    for (ConsumerRecord<String, String> record : broker.readAll(dead)) {
      letters.add(new ObjectMapper().readTree(record.value()));
    }
    return letters;
  }

  @Test
  void ofTenThousandRecordsTheHundredBrokenOnesAreDeadLetters() throws Exception {
    List<String> broken =
        List.of(
            "{\"id\":1,\"n\":",
            "ÿþ\0",
            "{\"id\":\"one\"}",
            "{\"id\":1,\"n\":0}",
            "{\"x\":" + "[".repeat(5_000));
    List<byte[]> values = new ArrayList<>();
    for (int i = 0; i < 10_000; i++) {
      values.add(
          switch (i % 100) {
            case 1 -> null;
            case 2 -> new byte[0];
            case 3 -> bytes("{\"id\":3,\"n\":1,\"note\":\"ÿ\"}");
            default -> bytes("{\"id\":%d,\"n\":4}".formatted(i));
          });
    }
    List<Integer> brokenAt = IntStream.range(0, 100).mapToObj(i -> i * 100 + 50 + i % 2).toList();
    brokenAt.forEach(at -> values.set(at, bytes(broken.get(at / 100 % broken.size()))));
    send(values);

    assertThat(run(GUARDED, PARSE).err())
        .contains("Rows read: 10,000; written: 9,900; malformed: 80; dead letters: 100.");
    assertThat(run(GUARDED, PARSE).err()).contains("Rows read: 0;");
    assertThat(broker.readAll(output)).hasSize(9_900);
    List<Integer> found = new ArrayList<>();
    for (JsonNode letter : letters()) {
      int at = letter.get("offset").asInt() * 2 + letter.get("partition").asInt();
      found.add(at);
      assertThat(letter.get("flow").asText()).isEqualTo("shares");
      assertThat(letter.get("topic").asText()).isEqualTo(input);
      assertThat(letter.get("errorClass").asText())
          .matches("DIVIDE_BY_ZERO|MALFORMED_RECORD_IN_PARSING.*");
      assertThat(letter.path("key").binaryValue()).isEqualTo(key(at));
      assertThat(letter.get("value").binaryValue()).isEqualTo(values.get(at));
    }
    assertThat(found).containsExactlyInAnyOrderElementsOf(brokenAt);
  }

  @Test
  void withoutTheSettingTheFlowStopsAndNamesTheRecord() throws Exception {
    send(List.of(bytes("{\"n\":1}"), bytes("{\"n\":0}")));
    Cli result = run("{}", PARSE);

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.err())
        .contains("DIVIDE_BY_ZERO", "topic " + input + ", partition 1, offset 0");
  }

  @Test
  void oversizeOutputGoesByReference() throws Exception {
    send(Stream.of("1", "2000000", "2", "500000", "3", "4").map(BadRecordsTest::bytes).toList());

    assertThat(
            run(
                    GUARDED,
                    "SELECT repeat('x', CAST(CAST(value AS STRING) AS INT)) AS value FROM events")
                .err())
        .contains("written: 4; malformed: 0; dead letters: 2.");
    assertThat(broker.readAll(output))
        .extracting(ConsumerRecord::value)
        .containsExactlyInAnyOrder("x", "xx", "xxx", "xxxx");
    assertThat(letters())
        .allMatch(letter -> !letter.has("value"))
        .extracting(letter -> letter.get("errorClass").asText() + " " + letter.get("offset"))
        .containsExactlyInAnyOrder("KAFKA_RECORD_TOO_LARGE 0", "KAFKA_RECORD_TOO_LARGE 1");
  }

  @Test
  void outputThatIsTooLargeEvenCompressedIsReportedBeforeTheFlowEnds() throws Exception {
    byte[] noise = new byte[500_000];
    new Random(1).nextBytes(noise);
    send(List.of(noise));
    compression = "gzip";

    assertThat(run(GUARDED, "SELECT value FROM events").err())
        .contains("written: 0; malformed: 0; dead letters: 1.");
    assertThat(letters())
        .singleElement()
        .matches(letter -> letter.get("errorClass").asText().equals("KAFKA_RECORD_TOO_LARGE"));
  }

  @Test
  void aHugeBadRecordStillGivesALetterThatFits() throws Exception {
    send(List.of(bytes("x".repeat(900_000))));

    assertThat(
            run(GUARDED, "SELECT CAST(CAST(value AS STRING) AS INT) AS n FROM events").exitCode())
        .isZero();
    assertThat(letters())
        .singleElement()
        .matches(letter -> !letter.has("value") && letter.has("offset"));
  }
}
