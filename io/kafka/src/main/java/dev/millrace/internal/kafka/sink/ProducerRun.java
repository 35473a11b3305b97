package dev.millrace.internal.kafka.sink;

import dev.millrace.internal.io.SinkRun;
import dev.millrace.internal.io.SinkWriter;
import dev.millrace.internal.io.TransientFault;
import dev.millrace.internal.io.WriterContext;
import dev.millrace.internal.kafka.ClientLog;
import dev.millrace.internal.kafka.ClientSettings;
import dev.millrace.internal.kafka.Periodic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One flow's producer. Its tasks share it, so their rows fill the same batches. */
final class ProducerRun implements SinkRun {
  private static final Logger LOG = LoggerFactory.getLogger(ProducerRun.class);
  private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(5);

  private final ClientSettings client;
  private final Destinations destinations;
  private final Supplier<RecordEncoder> encoders;
  private final Outlet outlet;
  private final List<Deliveries> deliveries = new CopyOnWriteArrayList<>();
  private final Periodic checks;
  private boolean stalled;

  ProducerRun(
      ClientSettings client,
      Outlet outlet,
      Destinations destinations,
      Supplier<RecordEncoder> encoders) {
    this.client = client;
    this.destinations = destinations;
    this.encoders = encoders;
    this.outlet = outlet;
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
    return ClientLog.opened(
        new ProducerWriter(outlet, destinations, encoders.get(), ofTask, context),
        outlet instanceof Outlet.Plain ? client.owner() : "the transactions of " + client.owner());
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
    outlet.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** The producer retries in silence for two minutes. */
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
