package dev.millrace.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.broker.LocalBroker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Sends numbered records without a pause until it is finished. Kafka's producer places them by key.
 */
final class SteadyFeed implements AutoCloseable {
  private static final int BURST = 20;
  private static final int KEYS = 101;

  private final String topic;
  private final KafkaProducer<String, String> producer;
  private final List<Future<RecordMetadata>> sent = new ArrayList<>();
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();

  SteadyFeed(LocalBroker broker, String topic) {
    this.topic = topic;
    this.producer =
        new KafkaProducer<>(
            Map.of(
                "bootstrap.servers",
                broker.bootstrapServers(),
                "max.in.flight.requests.per.connection",
                "1"),
            new StringSerializer(),
            new StringSerializer());
    clock.scheduleWithFixedDelay(this::sendBurst, 0, 20, TimeUnit.MILLISECONDS);
  }

  /** Returns the values of each partition in order, once Kafka has acknowledged them all. */
  Map<Integer, List<String>> finish() throws Exception {
    clock.shutdown();
    assertThat(clock.awaitTermination(KafkaFlow.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
    Map<Integer, List<String>> values = new TreeMap<>();
    for (int number = 0; number < sent.size(); number++) {
      values
          .computeIfAbsent(sent.get(number).get().partition(), unused -> new ArrayList<>())
          .add(String.valueOf(number));
    }
    return values;
  }

  private void sendBurst() {
    for (int i = 0; i < BURST; i++) {
      int number = sent.size();
      sent.add(
          producer.send(
              new ProducerRecord<>(topic, "key-" + number % KEYS, String.valueOf(number))));
    }
  }

  @Override
  public void close() {
    clock.shutdownNow();
    producer.close(Duration.ZERO);
  }
}
