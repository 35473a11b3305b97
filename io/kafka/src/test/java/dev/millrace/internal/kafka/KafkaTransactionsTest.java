package dev.millrace.internal.kafka;

import static dev.millrace.internal.types.AtomicType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.io.CommittingRun;
import dev.millrace.internal.io.Connectors;
import dev.millrace.internal.io.ExactlyOnce;
import dev.millrace.internal.io.SinkInput;
import dev.millrace.internal.io.SinkWriter;
import dev.millrace.internal.io.TransientFault;
import dev.millrace.internal.io.WriterContext;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.types.StructType;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Transactions always use the stock producer, so these run once. */
@Tag("kafka")
class KafkaTransactionsTest {
  private static final StructType VALUE = StructType.EMPTY.add("value", STRING);
  private static final SinkInput INPUT = new SinkInput("flow", VALUE, List.of(), ZoneOffset.UTC);
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private final LocalBroker broker = LocalBroker.shared();
  private final String topic = broker.newTopic("transactions", 1);
  private final UUID flowId = UUID.randomUUID();
  private final List<String> deadLetters = new CopyOnWriteArrayList<>();

  @Test
  void aCommitHoldsTheRowsBeforeEachWritersBarrierAndNoOthers() {
    try (CommittingRun run = takeOver();
        SinkWriter early = run.openWriter(0, new Task());
        SinkWriter late = run.openWriter(1, new Task())) {
      assertThat(run.lastCommit()).isEmpty();
      write(early, "a");
      pass(early, 1);
      write(early, "next");
      write(late, "b");
      pass(late, 1);
      assertThat(values(0)).isEmpty();
      run.commit(1);
      pass(early, 2);
    }
    try (CommittingRun run = takeOver()) {
      assertThat(run.lastCommit()).hasValue(1);
      assertThat(values(2)).containsExactly("a", "b");
    }
  }

  @Test
  void aTasksRowsKeepTheirOrderAcrossTransactions() {
    // The first record lingers, and the second fills a batch, so it would leave at once.
    String large = "x".repeat(2000);
    try (CommittingRun run = takeOver("kafka.linger.ms", "500", "kafka.batch.size", "1000");
        SinkWriter writer = run.openWriter(0, new Task())) {
      write(writer, "first");
      CompletableFuture<Void> barrier = writer.barrier(1);
      write(writer, large);
      write(writer, large);
      assertThat(barrier).succeedsWithin(PATIENCE);
      run.commit(1);
      pass(writer, 2);
      run.commit(2);
    }
    assertThat(values(3)).containsExactly("first", large, large);
  }

  @Test
  void aZombieCanCommitWithNeitherProducerAndDoesNotComeBack() {
    for (int commits = 0; commits < 2; commits++) {
      try (CommittingRun zombie = takeOver()) {
        if (commits == 1) {
          zombie.commit(1);
        }
        SinkWriter writer = zombie.openWriter(0, new Task());
        write(writer, "stale");
        pass(writer, 2);
        try (CommittingRun live = takeOver()) {
          assertThatThrownBy(() -> zombie.commit(2))
              .isNotInstanceOf(TransientFault.class)
              .hasMessageContaining("SINK_FENCED");
          assertThat(live.lastCommit().orElse(0)).isEqualTo(commits);
        }
      }
    }
    assertThat(values(0)).isEmpty();
  }

  @Test
  void aRowTooLargeForTheProducerIsADeadLetterAndSparesTheTransaction() {
    try (CommittingRun run = takeOver("kafka.max.request.size", "1000");
        SinkWriter writer = run.openWriter(0, new Task())) {
      write(writer, "x".repeat(950));
      write(writer, "x".repeat(908));
      pass(writer, 1);
      run.commit(1);
    }
    assertThat(values(1)).containsExactly("x".repeat(908));
    assertThat(deadLetters).singleElement().asString().contains("KAFKA_RECORD_TOO_LARGE");
  }

  @Test
  void aTransactionThatTimesOutIsAPassingFaultAndShowsNothing() {
    try (LocalBroker own =
        LocalBroker.start(
            Map.of("transaction.abort.timed.out.transaction.cleanup.interval.ms", "50"))) {
      own.createTopic(topic, 1);
      try (CommittingRun run =
              takeOver(
                  "kafka.bootstrap.servers",
                  own.bootstrapServers(),
                  "kafka.transaction.timeout.ms",
                  "1500");
          SinkWriter writer = run.openWriter(0, new Task())) {
        write(writer, "slow");
        writer.barrier(1).exceptionally(timedOutAlready -> null).join();
        await()
            .atMost(PATIENCE)
            .until(
                () ->
                    own.admin().listTransactions().all().get().stream()
                        .anyMatch(listed -> listed.state() == TransactionState.COMPLETE_ABORT));
        assertThatThrownBy(() -> run.commit(1))
            .isInstanceOf(TransientFault.class)
            .hasMessageContaining("KAFKA_TRANSACTION_TIMEOUT");
        assertThat(run.lastCommit()).isEmpty();
      }
      assertThat(own.readAll(topic)).isEmpty();
    }
  }

  @Test
  void settingsThatCannotBeExactlyOnceAreRefused() {
    try (CommittingRun run = start(Duration.ofMinutes(20))) {
      assertThatThrownBy(run::takeOver)
          .isNotInstanceOf(TransientFault.class)
          .hasMessageContaining("Raise the brokers' `transaction.max.timeout.ms`");
    }
    assertThatThrownBy(() -> takeOver("kafka.transaction.timeout.ms", "1000"))
        .hasMessageContaining("before its checkpoint");
    assertThatThrownBy(() -> takeOver("kafka.acks", "1")).hasMessageContaining("`kafka.acks`");
    assertThatThrownBy(() -> takeOver("kafka.enable.idempotence", "false"))
        .hasMessageContaining("`kafka.enable.idempotence`");
    assertThatThrownBy(
            () -> Connectors.sink("kafka", Reading.settings(ExactlyOnce.OPTION, "exactly-once")))
        .hasMessageContaining("`millrace.commitTopic`");
  }

  private CommittingRun start(Duration interval, String... options) {
    String[] all =
        Stream.concat(
                Stream.of("topic", topic, ExactlyOnce.OPTION, "exactly-once"), Stream.of(options))
            .toArray(String[]::new);
    return Connectors.sink("kafka", Reading.settings(all))
        .exactlyOnce()
        .orElseThrow()
        .start(INPUT, flowId, interval);
  }

  private CommittingRun takeOver(String... options) {
    CommittingRun run = start(Duration.ofSeconds(1), options);
    run.takeOver();
    return run;
  }

  private List<String> values(int atLeast) {
    return broker.read(topic, atLeast).stream().map(ConsumerRecord::value).toList();
  }

  private static void write(SinkWriter writer, String value) {
    writer.write(JavaValues.toRow(List.of(value), VALUE));
    writer.flush();
  }

  private static void pass(SinkWriter writer, long id) {
    assertThat(writer.barrier(id)).succeedsWithin(PATIENCE);
  }

  private final class Task implements WriterContext {
    @Override
    public Origin origin() {
      return new Origin();
    }

    @Override
    public String describe(int split, long offset) {
      return "offset " + offset;
    }

    @Override
    public void acknowledged(long producedMicros, int rows) {}

    @Override
    public boolean deadLetterOutput(int split, long offset, MillraceException fault) {
      return deadLetters.add(fault.getMessage());
    }

    @Override
    public void fail(RuntimeException fault) {} // The next barrier fails too.
  }
}
