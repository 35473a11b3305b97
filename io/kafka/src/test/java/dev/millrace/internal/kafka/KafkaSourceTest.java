package dev.millrace.internal.kafka;

import static dev.millrace.internal.kafka.Reading.source;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.broker.junit.OnBothClients;
import dev.millrace.internal.io.LostRange;
import dev.millrace.internal.io.Source;
import dev.millrace.internal.io.SourceRun;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

@OnBothClients
class KafkaSourceTest {
  private final LocalBroker broker = LocalBroker.shared();

  @Test
  void givesSparksColumnsAndKeepsNullApartFromEmpty() {
    String topic = broker.newTopic("columns", 1);
    ProducerRecord<String, String> first = new ProducerRecord<>(topic, 0, 1234L, "k", "v");
    first.headers().add("h", new byte[] {7});
    String large = "x".repeat(900_000);
    broker.send(
        List.of(
            first,
            new ProducerRecord<>(topic, null),
            new ProducerRecord<>(topic, ""),
            new ProducerRecord<>(topic, large)));

    try (Reading reading =
        new Reading(
            source("SUBSCRIBE", topic, "startingOffsets", "Earliest", "includeHeaders", "true"),
            null,
            true)) {
      assertThat(reading.toEnd().values()).containsExactly("v", null, "", large);
      assertThat(reading.rows.get(0))
          .usingRecursiveComparison()
          .isEqualTo(
              List.of(
                  new byte[] {'k'},
                  new byte[] {'v'},
                  topic,
                  0,
                  0L,
                  Instant.ofEpochMilli(1234),
                  0,
                  List.of(List.of("h", new byte[] {7}))));
      assertThat(reading.rows.get(1).get(7)).isNull();
    }
  }

  @Test
  void aCheckpointBeatsTheStartingOptionsAndABoundedRunStopsAtItsEnd() {
    String topic = topicWith("old");
    Source source = source("subscribe", topic);
    Map<String, String> checkpoint;
    try (SourceRun run = source.start(null, 1, false)) {
      checkpoint = run.startPositions();
    }
    broker.send(topic, null, "new");
    broker.growTopic(topic, 2);
    broker.send(List.of(new ProducerRecord<>(topic, 1, null, "added")));

    try (Reading reading = new Reading(source, checkpoint, true)) {
      assertThat(reading.run.offsets(checkpoint, checkpoint).metrics())
          .containsEntry("maxOffsetsBehindLatest", "1");
      broker.send(List.of(new ProducerRecord<>(topic, 0, null, "too late")));
      assertThat(reading.toEnd().values()).containsExactlyInAnyOrder("new", "added");
      assertThat(reading.run.offsets(checkpoint, reading.positions()).endJson())
          .isEqualTo("{\"" + topic + "\":{\"0\":2,\"1\":1}}");
    }
  }

  @Test
  void startsAtGivenOffsetsAndTimes() {
    String topic = broker.newTopic("starts", 2);
    broker.send(
        List.of(
            new ProducerRecord<>(topic, 0, 10L, null, "a"),
            new ProducerRecord<>(topic, 0, 20L, null, "b"),
            new ProducerRecord<>(topic, 1, 10L, null, "c")));

    assertThat(
            readAll(
                "subscribe",
                topic,
                "startingOffsets",
                "{\"%s\":{\"0\":1,\"1\":-2}}".formatted(topic)))
        .containsExactlyInAnyOrder("b", "c");
    assertThat(readAll("assign", "{\"%s\":[1]}".formatted(topic), "startingOffsets", "earliest"))
        .containsExactly("c");
    assertThat(
            readAll(
                "subscribe",
                topic,
                "startingTimestamp",
                "15",
                "startingOffsetsByTimestampStrategy",
                "latest"))
        .containsExactly("b");
    assertThatThrownBy(() -> readAll("subscribe", topic, "startingTimestamp", "15"))
        .hasMessageContaining("KAFKA_NO_OFFSET_FOR_TIMESTAMP");
    assertThatThrownBy(
            () ->
                readAll(
                    "subscribe", topic, "startingOffsets", "{\"%s\":{\"0\":1}}".formatted(topic)))
        .hasMessageContaining(topic + "-1");
    assertThatThrownBy(
            () ->
                readAll(
                    "subscribe",
                    topic,
                    "startingOffsets",
                    "{\"%s\":{\"0\":9,\"1\":0}}".formatted(topic)))
        .hasMessageContaining("past the end");
    assertThat(source("subscribe", topic).taskCount()).isEqualTo(2);
  }

  @Test
  void offsetGapsAreNeitherLossNorLag() {
    String topic = broker.newTopic("gaps", 1);
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", broker.bootstrapServers(), "transactional.id", topic),
            new StringSerializer(),
            new StringSerializer())) {
      producer.initTransactions();
      Source source =
          source(
              "subscribe",
              topic,
              "startingOffsets",
              "earliest",
              "kafka.isolation.level",
              "read_committed");
      try (Reading reading = new Reading(source, null, false)) {
        for (String value : List.of("A", "aborted", "D", "aborted")) {
          producer.beginTransaction();
          assertThat(producer.send(new ProducerRecord<>(topic, value)))
              .succeedsWithin(Duration.ofSeconds(30));
          if (value.equals("aborted")) {
            producer.abortTransaction();
          } else {
            producer.commitTransaction();
          }
        }
        reading.until(
            () -> reading.positions().get(topic + "-0").equals("8") && reading.caughtUp.get(0));
        assertThat(reading.values()).containsExactly("A", "D");
        assertThat(reading.run.available())
            .accepts(reading.positions())
            .rejects(reading.run.startPositions());
        assertThat(reading.run.offsets(Map.of(), reading.positions()).metrics())
            .containsEntry("maxOffsetsBehindLatest", "0");
      }
      try (Reading reading = new Reading(source, null, true)) {
        assertThat(reading.toEnd().values()).containsExactly("A", "D");
      }
    }
  }

  @Test
  void readsLaterPartitionsAndTopicsFromTheirStart() {
    try (Reading reading = new Reading(source("subscribePattern", "later-.*"), null, false)) {
      String topic = broker.newTopic("later", 1);
      broker.send(topic, null, "first");
      reading.until(() -> reading.rows.size() == 1);
      broker.growTopic(topic, 2);
      broker.send(List.of(new ProducerRecord<>(topic, 1, null, "second")));
      assertThat(reading.until(() -> reading.rows.size() == 2).values())
          .containsExactly("first", "second");
    }
  }

  @Test
  void namesOffsetsThatRetentionTook() throws Exception {
    String topic = topicWith("a", "b", "c", "d");
    broker
        .admin()
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(3)))
        .all()
        .get();
    Map<String, String> checkpoint = Map.of(topic + "-0", "1");

    try (Reading reading = new Reading(source("subscribe", topic), checkpoint, false)) {
      assertThatThrownBy(reading::toEnd)
          .hasMessageContaining("offsets 1 to 2 of topic " + topic + ", partition 0");
    }
    try (Reading reading =
        new Reading(source("subscribe", topic, "failOnDataLoss", "false"), checkpoint, true)) {
      assertThat(reading.toEnd().values()).containsExactly("d");
      assertThat(reading.run.losses())
          .containsExactly(new LostRange(topic, 0, 1, OptionalLong.of(3)));
    }
  }

  @Test
  void noticesATopicThatWasDeletedOrMadeAgain() throws Exception {
    String topic = topicWith("a");
    Source source = source("subscribe", topic);
    Map<String, String> checkpoint;
    try (Reading reading = new Reading(source, null, false)) {
      checkpoint = reading.positions();
      broker.admin().deleteTopics(List.of(topic)).all().get();
      assertThatThrownBy(reading::toEnd).hasMessageContaining("KAFKA_DATA_LOSS");
    }
    broker.createTopic(topic, 1);
    broker.send(topic, null, "b");

    assertThatThrownBy(() -> source.start(checkpoint, 1, false))
        .hasMessageContaining("has been deleted");
  }

  @Test
  void partitionsTakeTurnsWhenEachBatchIsOverTheFetchSize() {
    String topic = broker.newTopic("turns", 3);
    broker.send(
        IntStream.range(0, 30)
            .mapToObj(
                i -> new ProducerRecord<String, String>(topic, i % 3, null, i + "x".repeat(70_000)))
            .toList());
    Source source =
        source(
            "subscribe",
            topic,
            "startingOffsets",
            "earliest",
            "kafka.fetch.max.bytes",
            "1000",
            "kafka.max.partition.fetch.bytes",
            "500");

    try (Reading reading = new Reading(source, null, true)) {
      assertThat(
              reading.toEnd().values().stream()
                  .map(value -> Integer.valueOf(value.replace("x", ""))))
          .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 30).boxed().toList());
      assertThat(reading.rows.subList(0, 9).stream().map(row -> row.get(3))).contains(0, 1, 2);
    }
  }

  @Test
  void aRecordAWakeUpAndAnInterruptEachEndALongWait() {
    String topic = topicWith("first");
    try (Reading reading =
        new Reading(source("subscribe", topic, "startingOffsets", "earliest"), null, false)) {
      reading.until(() -> reading.rows.size() == 1);
      Executor soon = CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS);
      assertTimeoutPreemptively(
          Duration.ofSeconds(60),
          () -> {
            soon.execute(reading.reader::wakeup);
            reading.reader.await(Long.MAX_VALUE / 2);
            soon.execute(() -> broker.send(topic, null, "second"));
            while (reading.reader.poll(1) == 0) {
              reading.reader.await(Long.MAX_VALUE / 2);
            }
            Thread.currentThread().interrupt();
            reading.reader.await(Long.MAX_VALUE / 2);
            assertThat(Thread.interrupted()).isTrue();
          });
      assertThat(reading.values()).containsExactly("first", "second");
    }
  }

  @Test
  void aRackNeedsTheStockConsumer() {
    assertThat(
            source("subscribe", "events", "kafka.client.rack", "a", "millrace.kafka.client", "auto")
                .note())
        .contains("Uses the stock Kafka client: `kafka.client.rack` asks to read from followers");
  }

  @Test
  void aWakeUpOutlivesAPoll() {
    try (Reading reading = new Reading(source("subscribe", topicWith("a")), null, false)) {
      reading.reader.wakeup();
      assertThat(reading.reader.poll(1)).isZero();
      assertThat(CompletableFuture.runAsync(() -> reading.reader.await(Long.MAX_VALUE)))
          .succeedsWithin(Duration.ofSeconds(30));
    }
  }

  @Test
  void namesAMissingTopicAndTheNearest() {
    broker.resetTopic("payments", 1);
    assertThatThrownBy(() -> source("subscribe", "paymnets").taskCount())
        .isInstanceOf(AnalysisException.class)
        .hasMessageContainingAll("no topic `paymnets`", "nearest name is `payments`");
  }

  private String topicWith(String... values) {
    String topic = broker.newTopic("events", 1);
    Stream.of(values).forEach(value -> broker.send(topic, null, value));
    return topic;
  }

  private static List<String> readAll(String... options) {
    try (Reading reading = new Reading(source(options), null, true)) {
      return reading.toEnd().values();
    }
  }
}
