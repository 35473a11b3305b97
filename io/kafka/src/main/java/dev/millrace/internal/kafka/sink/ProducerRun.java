package dev.millrace.internal.kafka.sink;

import dev.millrace.internal.io.SinkRun;
import dev.millrace.internal.io.SinkWriter;
import dev.millrace.internal.io.TransientFault;
import dev.millrace.internal.io.WriterContext;
import dev.millrace.internal.kafka.ClientSettings;
import dev.millrace.internal.kafka.Periodic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One flow's writers, on either client. It warns when Kafka stops acknowledging their rows. */
final class ProducerRun implements SinkRun {
  private static final Logger LOG = LoggerFactory.getLogger(ProducerRun.class);
  private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(5);

  private final ClientSettings client;
  private final Destinations destinations;
  private final Writers writers;
  private final List<Deliveries> deliveries = new CopyOnWriteArrayList<>();
  private final Periodic checks;
  private boolean stalled;

  /** Makes each task's writer, and holds what they share. */
  interface Writers {
    SinkWriter open(Deliveries deliveries, WriterContext context);

    default void close() {}
  }

  ProducerRun(ClientSettings client, Destinations destinations, Writers writers) {
    this.client = client;
    this.destinations = destinations;
    this.writers = writers;
    this.checks = Periodic.start("millrace-kafka-deliveries", BETWEEN_CHECKS, this::warnOfStall);
  }

  static KafkaProducer<byte[], byte[]> openProducer(
      ClientSettings client, Map<String, Object> settings) {
    return client.open(
        () -> new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()));
  }

  @Override
  public SinkWriter openWriter(int taskIndex, WriterContext context) {
    Deliveries ofTask = new Deliveries();
    deliveries.add(ofTask);
    return writers.open(ofTask, context);
  }

  /** Does not wait: a clean stop has passed a barrier, and after a fault the rows are replayed. */
  @Override
  public void close() {
    checks.close();
    deliveries.forEach(
        each ->
            each.fail(
                new TransientFault(
                    "KAFKA_SINK_CLOSED",
                    "The flow stopped before Kafka had acknowledged its rows.",
                    null)));
    boolean interrupted = Thread.interrupted(); // Or the producer would throw, half closed.
    destinations.close();
    writers.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Both clients retry in silence for two minutes. */
  private void warnOfStall() {
    boolean before = stalled;
    stalled = false;
    deliveries.forEach(each -> stalled |= each.isStalledSinceLastAsked());
    if (stalled && !before) {
      LOG.warn(
          "Kafka at {} has acknowledged no record of {} for {} seconds. The flow keeps trying.",
          client.servers(),
          client.owner(),
          BETWEEN_CHECKS.toSeconds());
    }
  }
}
