package dev.millrace.internal.demo;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Prints what arrives on the alerts topic, as a fraud team's consumer would see it. */
final class Alerts implements AutoCloseable {
  static final String TOPIC = "alerts";

  private static final TopicPartition PARTITION = new TopicPartition(TOPIC, 0);

  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final CompletableFuture<Long> count;
  private volatile boolean finishing;

  Alerts(String brokers, PrintWriter out) {
    count = CompletableFuture.supplyAsync(() -> print(brokers, out), thread);
  }

  /** Reads to the end of the topic, and returns how many alerts there were. */
  long finish() {
    finishing = true;
    return count.join();
  }

  private long print(String brokers, PrintWriter out) {
    long printed = 0;
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                brokers,
                "auto.offset.reset",
                "earliest",
                "fetch.max.wait.ms",
                "100"),
            new StringDeserializer(),
            new StringDeserializer())) {
      consumer.assign(List.of(PARTITION));
      while (!finishing
          || consumer.position(PARTITION)
              < Collections.max(consumer.endOffsets(List.of(PARTITION)).values())) {
        for (ConsumerRecord<String, String> alert : consumer.poll(Duration.ofMillis(100))) {
          out.println("ALERT " + alert.value());
          printed++;
        }
      }
    }
    return printed;
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
