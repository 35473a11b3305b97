package dev.millrace.internal.launcher;

import static dev.millrace.internal.launcher.KafkaFlow.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.broker.junit.OnBothClients;
import dev.millrace.memory.MemorySink;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Rows that the sink's broker will not take. A long linger puts them in one batch with their
 * neighbours.
 */
@OnBothClients
class KafkaRejectionTest {
  private final LocalBroker broker = LocalBroker.shared();
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"at-least-once", "exactly-once"})
  void anOversizeRowStopsTheFlowUntilItHasSomewhereToGo(String delivery) throws Exception {
    try (KafkaFlow flow = new KafkaFlow(folder, broker, Map.of(), broker, Map.of())) {
      flow.sink.put("millrace.delivery", delivery);
      broker.send(flow.records(List.of("1", "2000000", "3")));
      flow.sql = "SELECT repeat('x', CAST(CAST(value AS STRING) AS INT)) AS value FROM events";
      assertThatThrownBy(flow::runToTheEnd)
          .hasMessageContainingAll(
              "KAFKA_RECORD_TOO_LARGE", "2000000 bytes", "1048588", "partition 0, offset 1");
      assertThat(flow.written()).doesNotContain("xxx");

      flow.conf.put("millrace.deadLetter", "dead");
      try (MemorySink dead = MemorySink.named(flow.output)) {
        flow.runToTheEnd();
        assertThat(flow.written()).endsWith("x", "xxx");
        assertThat(dead.rows()).hasSize(1);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "zstd"})
  void withCompressionOnlyTheCompressedSizeCounts(String compression) throws Exception {
    try (KafkaFlow flow =
            new KafkaFlow(folder, broker, Map.of(), broker, Map.of("max.message.bytes", "10000"));
        MemorySink dead = MemorySink.named(flow.output)) {
      byte[] noise = new byte[20_000];
      new Random(1).nextBytes(noise);
      String shrinks = "x".repeat(200_000);
      broker.send(
          flow.records(List.of("1", Base64.getEncoder().encodeToString(noise), "3", shrinks, "5")));
      flow.sql = "SELECT value FROM events";
      flow.sink.putAll(Map.of("kafka.compression.type", compression, "kafka.linger.ms", "100"));
      flow.conf.put("millrace.deadLetter", "dead");
      flow.runToTheEnd();
      assertThat(flow.written()).containsExactly("1", "3", shrinks, "5");
      assertThat(dead.rows()).singleElement().asString().contains("KAFKA_RECORD_TOO_LARGE");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"at-least-once", "exactly-once"})
  void aNullKeyToACompactedTopicIsNamedAndNeverSkipped(String delivery) throws Exception {
    try (KafkaFlow flow =
        new KafkaFlow(folder, broker, Map.of(), broker, Map.of("cleanup.policy", "compact"))) {
      broker.send(flow.records(ids(0, 4)));
      flow.sink.putAll(Map.of("kafka.linger.ms", "300", "millrace.delivery", delivery));
      flow.sql = "SELECT nullif(CAST(value AS STRING), '2') AS key, value FROM events";
      assertThatThrownBy(flow::runToTheEnd)
          .hasMessageContainingAll("KAFKA_RECORD_REJECTED", "partition 0, offset 2", "without key");

      flow.sql = "SELECT value AS key, value FROM events";
      flow.runToTheEnd();
      assertThat(flow.written()).containsAll(ids(0, 4));
    }
  }
}
