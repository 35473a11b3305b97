package dev.millrace.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.broker.junit.OnBothClients;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes against a real broker. */
@OnBothClients
class RunCommandTest {
  private static final int KEYS = 500;

  private final LocalBroker broker = LocalBroker.shared();
  private final String input = broker.newTopic("events", 8);
  private final String output = broker.newTopic("counts", 1);
  @TempDir Path folder;

  private Path pipeline(String topic) throws IOException {
    return Files.writeString(
        folder.resolve("counts.yaml"),
        """
        storage: storage
        sources:
          events:
            format: kafka
            options: {kafka.bootstrap.servers: "%1$s", subscribe: %2$s, maxPartitions: 8}
        sinks:
          out: {format: kafka, options: {kafka.bootstrap.servers: "%1$s", topic: %3$s}}
        flows:
          - name: counts
            target: out
            spark_conf: {spark.sql.shuffle.partitions: 20, pipelines.trigger.interval: 300 milliseconds}
            sql: SELECT value AS key, CAST(count(*) AS STRING) AS value FROM events GROUP BY events.value
        """
            .formatted(broker.bootstrapServers(), topic, output));
  }

  private void sendRounds(int rounds) {
    broker.send(
        IntStream.range(0, rounds * KEYS)
            .mapToObj(
                i -> new ProducerRecord<String, String>(input, i % 7, null, "key-" + i % KEYS))
            .toList());
  }

  private void awaitCounts(int expected) {
    await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> assertCounts(expected));
  }

  private void assertCounts(int expected) {
    Map<String, String> latest = new HashMap<>();
    broker.readAll(output).forEach(record -> latest.put(record.key(), record.value()));
    assertThat(latest).hasSize(KEYS);
    assertThat(new HashSet<>(latest.values())).containsExactly(String.valueOf(expected));
  }

  @Test
  void twentyEightTasksCountExactlyAcrossAStopAndAKill() throws Exception {
    Path file = pipeline(input);
    try (Launched first = Launched.start(folder, "run", file).awaitOutput("has started")) {
      sendRounds(4);
      awaitCounts(4);
      first.process().destroy();
      assertThat(first.exitCode()).as(first.output()).isZero();
    }
    sendRounds(3);
    try (Launched second = Launched.start(folder, "run", file).awaitOutput("has started")) {
      awaitCounts(7);
      assertThat(broker.readAll(output)).as("a clean stop repeats nothing").hasSize(7 * KEYS);
      sendRounds(40);
      assertThat(second.process().isAlive()).isTrue();
    }
    sendRounds(3);
    try (Launched third = Launched.start(folder, "run", file).awaitOutput("has started")) {
      awaitCounts(50);
      third.process().destroy();
      assertThat(third.exitCode()).isZero();
    }
    assertCounts(50);
  }

  @Test
  void aSignalDuringTheStartIsACleanStop() throws Exception {
    Path file = pipeline(input);
    // Its warning is logged just before the flows start.
    Files.writeString(file, "spark_conf: {spark.executor.memory: 8g}", StandardOpenOption.APPEND);
    try (Launched run = Launched.start(folder, "run", file).awaitOutput("spark.executor.memory")) {
      run.process().destroy();

      assertThat(run.exitCode()).as(run.output()).isZero();
      assertThat(run.output()).contains("has ended").doesNotContain("\tat ");
    }
  }

  @Test
  void aMissingTopicIsNamed() throws IOException {
    Cli result = Cli.run("run", pipeline("no-such-topic"));

    assertThat(result.err()).contains("no-such-topic").doesNotContain("\tat ");
    assertThat(result.exitCode()).isEqualTo(2);
  }
}
