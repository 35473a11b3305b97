package dev.millrace.internal.launcher;

import static dev.millrace.internal.launcher.KafkaFlow.PATIENCE;
import static dev.millrace.internal.launcher.KafkaFlow.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.broker.junit.OnBothClients;
import dev.millrace.streaming.StreamingQuery;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens to a topic under a flow that reads it. */
@OnBothClients
class KafkaSourceFlowTest {
  private final LocalBroker broker = LocalBroker.shared();
  @TempDir Path folder;

  private KafkaFlow flow(Map<String, String> inputSettings) {
    return new KafkaFlow(folder, broker, inputSettings, broker, Map.of());
  }

  private static TopicPartition partition(KafkaFlow flow) {
    return new TopicPartition(flow.input, 0);
  }

  private long committed(String group, KafkaFlow flow) throws Exception {
    OffsetAndMetadata found =
        broker
            .admin()
            .listConsumerGroupOffsets(group)
            .partitionsToOffsetAndMetadata()
            .get()
            .get(partition(flow));
    return found == null ? -1 : found.offset();
  }

  @Test
  void theGroupFollowsBetweenCheckpointsAndTheCheckpointWinsOverIt() throws Exception {
    try (KafkaFlow flow = flow(Map.of())) {
      flow.source.put("groupIdPrefix", flow.input);
      broker.send(flow.records(ids(0, 9)));
      StreamingQuery query = flow.start();
      String group = flow.input + "-copy-" + query.id().toString().substring(0, 8);
      await().atMost(PATIENCE).until(() -> committed(group, flow) == 10);
      query.stop();

      broker
          .admin()
          .alterConsumerGroupOffsets(group, Map.of(partition(flow), new OffsetAndMetadata(3)))
          .all()
          .get();
      broker.send(flow.records(ids(10, 11)));
      flow.runToTheEnd();
      assertThat(flow.written()).isEqualTo(ids(0, 11));
      assertThat(committed(group, flow)).isEqualTo(12);
    }
  }

  @Test
  void aGroupThatRefusesCommitsDoesNotStopTheFlow() throws Exception {
    try (KafkaFlow flow = flow(Map.of())) {
      String group = flow.input;
      flow.source.putAll(Map.of("kafka.group.id", group, "groupIdPrefix", "loses"));
      broker.send(flow.records(ids(0, 4)));
      try (KafkaConsumer<String, String> member =
          new KafkaConsumer<>(
              Map.of(
                  "bootstrap.servers",
                  broker.bootstrapServers(),
                  "group.id",
                  group,
                  "enable.auto.commit",
                  "false",
                  "fetch.max.wait.ms",
                  "20"),
              new StringDeserializer(),
              new StringDeserializer())) {
        member.subscribe(List.of(flow.input));
        await()
            .atMost(PATIENCE)
            .pollInSameThread()
            .until(
                () ->
                    member.poll(Duration.ofMillis(50)).isEmpty() && !member.assignment().isEmpty());
        flow.runToTheEnd();
        assertThat(flow.written()).isEqualTo(ids(0, 4));
        assertThat(committed(group, flow)).isEqualTo(-1);
      }
      flow.runToTheEnd();
      assertThat(committed(group, flow)).isEqualTo(5);
    }
  }

  @Test
  void retentionThatOvertakesTheCheckpointStopsTheFlowOrIsCountedOnce() throws Exception {
    try (KafkaFlow flow = flow(Map.of())) {
      broker.send(flow.records(ids(0, 99)));
      flow.runToTheEnd();
      broker.send(flow.records(ids(100, 259)));
      broker
          .admin()
          .deleteRecords(Map.of(partition(flow), RecordsToDelete.beforeOffset(250)))
          .all()
          .get();
      assertThatThrownBy(flow::runToTheEnd)
          .hasMessageContaining("offsets 100 to 249 of topic " + flow.input + ", partition 0");

      flow.source.put("failOnDataLoss", "false");
      flow.runToTheEnd();
      flow.runToTheEnd();
      assertThat(flow.written()).hasSize(110).containsAll(ids(250, 259));
      assertThat(flow.metric("numLostOffsets")).containsExactly("150");
      assertThat(flow.metric("lostOffsetRanges"))
          .containsExactly(
              "[{\"topic\":\"%s\",\"partition\":0,\"from\":100,\"until\":250}]"
                  .formatted(flow.input));
    }
  }

  @Test
  void aTopicThatWasMadeAgainIsALossWithNoKnownEnd() throws Exception {
    try (KafkaFlow flow = flow(Map.of())) {
      broker.send(flow.records(ids(0, 1)));
      flow.runToTheEnd();
      broker.admin().deleteTopics(List.of(flow.input)).all().get();
      broker.createTopic(flow.input, 1);
      broker.send(flow.records(ids(2, 4)));
      assertThatThrownBy(flow::runToTheEnd)
          .hasMessageContainingAll("KAFKA_DATA_LOSS", "from offset 2 of partition 0 on");

      flow.source.put("failOnDataLoss", "false");
      flow.runToTheEnd();
      assertThat(flow.written()).isEqualTo(ids(0, 4));
      assertThat(flow.metric("lostOffsetRanges"))
          .singleElement()
          .asString()
          .endsWith("\"from\":2}]");
    }
  }

  @Test
  void aLogThatEndsOnAMarkerIsReadToItsEnd() throws Exception {
    try (KafkaFlow flow = flow(Map.of());
        KafkaProducer<String, String> producer =
            new KafkaProducer<>(
                Map.of(
                    "bootstrap.servers", broker.bootstrapServers(), "transactional.id", flow.input),
                new StringSerializer(),
                new StringSerializer())) {
      producer.initTransactions();
      for (List<String> values : List.of(List.of("A", "B"), List.of("C"), List.of("D"))) {
        producer.beginTransaction();
        assertThat(flow.records(values).stream().map(producer::send).toList())
            .allSatisfy(Future::get);
        if (values.contains("C")) {
          producer.abortTransaction();
        } else {
          producer.commitTransaction();
        }
      }
      broker.read(flow.input, 3); // The last marker is written after the commit returns.
      flow.source.putAll(
          Map.of("kafka.isolation.level", "read_committed", "kafka.group.id", flow.input));
      flow.runToTheEnd();
      assertThat(flow.written()).containsExactly("A", "B", "D");
      assertThat(flow.metric("maxOffsetsBehindLatest")).endsWith("0");
      assertThat(committed(flow.input, flow)).isEqualTo(7);
    }
  }

  @Test
  void aCompactedLogIsReadToItsEnd() throws Exception {
    broker
        .admin()
        .incrementalAlterConfigs(
            Map.of(
                new ConfigResource(ConfigResource.Type.BROKER, ""),
                List.of(
                    new AlterConfigOp(
                        new ConfigEntry("log.cleaner.backoff.ms", "200"),
                        AlterConfigOp.OpType.SET))))
        .all()
        .get();
    try (KafkaFlow flow =
        flow(
            Map.of(
                "cleanup.policy",
                "compact",
                "segment.ms",
                "1000",
                "min.cleanable.dirty.ratio",
                "0"))) {
      broker.send(
          IntStream.range(0, 10)
              .mapToObj(
                  i ->
                      new ProducerRecord<>(
                          flow.input, 0, 1L, "abbbbbbbcc".substring(i, i + 1), String.valueOf(i)))
              .toList());
      broker.send(
          flow.input,
          "d",
          "10"); // Far newer, so it closes the segment, which can then be compacted.
      await().atMost(PATIENCE).until(() -> broker.readAll(flow.input).size() == 4);

      flow.runToTheEnd();
      assertThat(flow.written()).containsExactly("0", "7", "9", "10");
      assertThat(flow.metric("maxOffsetsBehindLatest")).endsWith("0");
    }
  }

  @Test
  void aCardKeepsItsCountInNewPartitionsAndTopics() throws Exception {
    try (KafkaFlow flow = flow(Map.of())) {
      flow.source.remove("subscribe");
      flow.source.putAll(
          Map.of("subscribePattern", flow.input + ".*", "startingOffsets", "latest"));
      flow.sql = "SELECT CAST(count(*) AS STRING) AS value FROM events GROUP BY key";
      broker.growTopic(flow.input, 2);
      sendTen(flow.input, 1); // Before the start, so not counted.
      flow.start();
      sendTen(flow.input, 1);
      broker.growTopic(flow.input, 4);
      sendTen(flow.input, 3);
      broker.createTopic(flow.input + "-b", 1);
      sendTen(flow.input + "-b", 0);
      await().atMost(PATIENCE).untilAsserted(() -> assertThat(flow.written()).endsWith("30"));

      flow.close();
      broker.growTopic(flow.input, 5);
      sendTen(flow.input, 4);
      broker.createTopic(flow.input + "-c", 1);
      sendTen(flow.input + "-c", 0);
      flow.runToTheEnd();
      assertThat(flow.written()).endsWith("50");
    }
  }

  private void sendTen(String topic, int partition) {
    // A producer of its own, since an older one would wait for news of the partition.
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", broker.bootstrapServers()),
            new StringSerializer(),
            new StringSerializer())) {
      assertThat(
              ids(1, 10).stream()
                  .map(id -> producer.send(new ProducerRecord<>(topic, partition, "card", id)))
                  .toList())
          .allSatisfy(Future::get);
    }
  }

  @Test
  void aTombstoneStaysNullAndAnEmptyValueEmpty() throws Exception {
    try (KafkaFlow flow = flow(Map.of())) {
      List<String> values = Arrays.asList("good", null, "", "good");
      broker.send(flow.records(values));
      flow.runToTheEnd();
      assertThat(flow.written()).isEqualTo(values);
    }
  }

  @Test
  void anEightMegabyteRecordCrossesAShuffleWhole() throws Exception {
    Map<String, String> roomy = Map.of("max.message.bytes", "10000000");
    try (KafkaFlow flow = new KafkaFlow(folder, broker, roomy, broker, roomy)) {
      List<String> values = List.of("before", "0123456789abcdef".repeat(512 * 1024), "after");
      broker.send(flow.records(values));
      flow.sink.put("kafka.max.request.size", "10000000");
      flow.sql = "SELECT max(value) AS value FROM events GROUP BY offset";
      flow.runToTheEnd();
      List<String> written = flow.written();
      assertThat(written.size() == 3 && written.containsAll(values))
          .as("the three values, unchanged")
          .isTrue();
    }
  }
}
