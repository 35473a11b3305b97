package dev.millrace.internal.demo;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends made-up card payments on a fixed schedule. Every few seconds a thief tries out a card. */
final class Payments implements AutoCloseable {
  static final String TOPIC = "payments";
  static final int PER_SECOND = 1000;

  private static final int CARDS = 100_000;
  private static final int PAYMENTS_BETWEEN_THEFTS = 2500;
  private static final int PAYMENTS_BETWEEN_TRIES = 100;
  private static final int TRIES = 5;
  private static final List<String> COUNTRIES = List.of("BR", "DE", "FR", "GB", "IN", "JP", "US");

  private final Producer<String, String> producer;
  private final Random random = new Random(1);

  Payments(String brokers) {
    producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", brokers, "linger.ms", "0"),
            new StringSerializer(),
            new StringSerializer());
  }

  /** Returns how many were sent, when the time is up or the latch opens. */
  long send(Duration length, CountDownLatch cancelled)
      throws InterruptedException, ExecutionException {
    long nanosApart = TimeUnit.SECONDS.toNanos(1) / PER_SECOND;
    long beganNanos = System.nanoTime();
    long sent = 0;
    Future<?> last = CompletableFuture.completedFuture(null);
    while (sent < length.toSeconds() * PER_SECOND
        && !cancelled.await(
            beganNanos + sent * nanosApart - System.nanoTime(), TimeUnit.NANOSECONDS)) {
      last = producer.send(payment(sent++));
    }
    last.get();
    return sent;
  }

  private ProducerRecord<String, String> payment(long number) {
    long sinceTheft = number % PAYMENTS_BETWEEN_THEFTS;
    boolean stolen =
        sinceTheft % PAYMENTS_BETWEEN_TRIES == 0 && sinceTheft / PAYMENTS_BETWEEN_TRIES < TRIES;
    String card =
        "card-" + (stolen ? CARDS + number / PAYMENTS_BETWEEN_THEFTS : random.nextInt(CARDS));
    String json =
        "{\"card\":\"%s\",\"amount\":%s,\"country\":\"%s\",\"approved\":%s,\"event_time\":\"%s\"}"
            .formatted(
                card,
                BigDecimal.valueOf(50 + random.nextInt(stolen ? 200 : 20_000), 2),
                COUNTRIES.get(random.nextInt(COUNTRIES.size())),
                !stolen && random.nextInt(50) > 0,
                Instant.now());
    return new ProducerRecord<>(TOPIC, card, json);
  }

  @Override
  public void close() {
    producer.close();
  }
}
