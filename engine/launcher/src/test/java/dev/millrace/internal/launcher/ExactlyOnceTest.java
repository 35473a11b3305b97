package dev.millrace.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.Pipeline;
import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.broker.junit.OnBothClients;
import dev.millrace.streaming.StreamingQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A running count shows both a repeated row and state that is out of step with the output. */
@OnBothClients
class ExactlyOnceTest {
  private static final String COUNTS =
      "SELECT concat(k, ':', n) AS value FROM (SELECT CAST(CAST(value AS STRING) AS INT) % 5 AS k, count(*) AS n FROM events GROUP BY 1)";
  private final LocalBroker broker = LocalBroker.shared();
  @TempDir Path folder;

  @Test
  void aFailureBetweenCheckpointAndCommitGoesBackToTheLastCommit() throws Exception {
    try (KafkaFlow flow = flow()) {
      failBeforeACommit(flow);
      flow.runToTheEnd();
      assertCounted(flow.written(40), 40);
    }
  }

  @Test
  void aFailureAfterACommitResumesFromIt() throws Exception {
    try (KafkaFlow flow = flow()) {
      broker.send(flow.records(KafkaFlow.ids(1, 20)));
      StreamingQuery query = flow.start();
      query.processAllAvailable();
      broker.send(flow.records(KafkaFlow.ids(21, 40)));
      broker.send(flow.input, null, "no number");
      assertThatThrownBy(query::processAllAvailable).hasMessageContaining("CAST_INVALID_INPUT");

      flow.sql = COUNTS.replace("events", "events WHERE length(value) < 3");
      flow.conf.put("spark.sql.shuffle.partitions", "3");
      flow.runToTheEnd();
      assertCounted(flow.written(40), 40);
    }
  }

  @Test
  void aForgottenCommitStopsAFlowThatFailed() throws Exception {
    try (KafkaFlow flow = flow()) {
      forgetCommits(failBeforeACommit(flow));
      assertThatThrownBy(flow::start)
          .hasMessageContaining("COMMIT_UNKNOWN")
          .hasMessageContaining("--from-checkpoint copy=ID");
      assertCounted(flow.written(), 20);
    }
  }

  @Test
  void aCleanlyStoppedFlowNeedsNoRecordOfItsCommit() throws Exception {
    try (KafkaFlow flow = flow()) {
      broker.send(flow.records(KafkaFlow.ids(1, 20)));
      StreamingQuery query = flow.start();
      query.processAllAvailable();
      query.stop();
      forgetCommits(query.id());
      broker.send(flow.records(KafkaFlow.ids(21, 40)));
      flow.runToTheEnd();
      assertCounted(flow.written(40), 40);
    }
  }

  @Test
  void aDamagedCheckpointThatWasCommittedIsNotReplacedByAnOlderOne() throws Exception {
    try (KafkaFlow flow = flow()) {
      broker.send(flow.records(KafkaFlow.ids(1, 20)));
      StreamingQuery query = flow.start();
      query.processAllAvailable();
      broker.send(flow.input, null, "no number");
      assertThatThrownBy(query::processAllAvailable).hasMessageContaining("CAST_INVALID_INPUT");
      try (Stream<Path> files = Files.walk(folder)) {
        Files.writeString(
            files
                .filter(Files::isRegularFile)
                .filter(file -> file.toString().endsWith(".manifest"))
                .max(Comparator.naturalOrder())
                .orElseThrow(),
            "damaged");
      }
      assertThatThrownBy(flow::start).hasMessageContaining("CHECKPOINT_BEHIND_OUTPUT");
    }
  }

  @Test
  void filesShowOnceThoughACommitFailsAndItsRecordIsLost() throws Exception {
    String topic = broker.newTopic("files", 1);
    KafkaFlow.ids(1, 5).forEach(id -> broker.send(topic, null, id));
    Path staging;
    try (Pipeline pipeline = toFiles(topic).start()) {
      StreamingQuery query = pipeline.flows().get(0);
      query.processAllAvailable();
      staging = folder.resolve("out/_millrace/" + query.id());
      Files.createDirectory(staging.resolve("_commit.draft"));
      KafkaFlow.ids(6, 10).forEach(id -> broker.send(topic, null, id));
      await()
          .atMost(KafkaFlow.PATIENCE)
          .until(
              () -> Stream.of(staging.toFile().list()).anyMatch(name -> name.endsWith(".staged")));
      query.stop();
      assertThat(query.exception().orElseThrow()).hasMessageContaining("FAILED_WRITE_FILE");
    }
    assertCounted(lines(), 5);
    Files.delete(staging.resolve("_commit.draft"));
    long committed = Long.parseLong(Files.readAllLines(staging.resolve("_commit")).get(1));
    Files.delete(staging.resolve("_commit"));
    try (Pipeline pipeline = toFiles(topic)) {
      assertThatThrownBy(pipeline::start).hasMessageContaining(committed + " may repeat");
    }
    try (Pipeline pipeline = toFiles(topic)) {
      pipeline.startFromCheckpoint("copy", committed);
      pipeline.start().flows().get(0).processAllAvailable();
    }
    assertCounted(lines(), 10);
  }

  private Pipeline toFiles(String topic) {
    Pipeline pipeline =
        Pipeline.builder("files").storage(folder.resolve("storage")).continuous(true).build();
    pipeline.createSink(
        "out",
        "csv",
        Map.of("path", folder.resolve("out").toString(), "millrace.delivery", "exactly-once"));
    pipeline
        .readStream()
        .format("kafka")
        .options(
            Map.of(
                "kafka.bootstrap.servers",
                broker.bootstrapServers(),
                "subscribe",
                topic,
                "startingOffsets",
                "earliest"))
        .load()
        .createOrReplaceTempView("events");
    pipeline.updateFlow("copy", "out", pipeline.sql(COUNTS));
    return pipeline;
  }

  private List<String> lines() throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder.resolve("out"))) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    return lines;
  }

  private KafkaFlow flow() {
    KafkaFlow flow = new KafkaFlow(folder, broker, Map.of(), broker, Map.of());
    flow.sink.put("millrace.delivery", "exactly-once");
    flow.sql = COUNTS;
    return flow;
  }

  /** Commits 20 rows, and leaves a durable checkpoint of 40 whose commit was refused. */
  private UUID failBeforeACommit(KafkaFlow flow) throws Exception {
    broker.send(flow.records(KafkaFlow.ids(1, 20)));
    StreamingQuery query = flow.start();
    query.processAllAvailable();
    flow.written(20); // By now the log holds the commit's marker too.
    long before = logEnd(flow);
    broker.send(flow.records(KafkaFlow.ids(21, 40)));
    await().atMost(KafkaFlow.PATIENCE).until(() -> logEnd(flow) >= before + 20);
    broker
        .admin()
        .fenceProducers(List.of("millrace-" + query.id() + "-0", "millrace-" + query.id() + "-1"))
        .all()
        .get();
    assertThatThrownBy(query::processAllAvailable).hasMessageContaining("SINK_FENCED");
    return query.id();
  }

  private long logEnd(KafkaFlow flow) throws Exception {
    TopicPartition partition = new TopicPartition(flow.output, 0);
    return broker
        .admin()
        .listOffsets(Map.of(partition, OffsetSpec.latest()))
        .partitionResult(partition)
        .get()
        .offset();
  }

  /** To a client, the same as their expiry. */
  private void forgetCommits(UUID flowId) throws Exception {
    broker.admin().deleteConsumerGroups(List.of("millrace-commits-" + flowId)).all().get();
  }

  private static void assertCounted(List<String> written, int rows) {
    assertThat(written).hasSize(rows);
    for (int key = 0; key < 5; key++) {
      String prefix = key + ":";
      assertThat(written)
          .filteredOn(value -> value.startsWith(prefix))
          .isEqualTo(KafkaFlow.ids(1, rows / 5).stream().map(count -> prefix + count).toList());
    }
  }
}
