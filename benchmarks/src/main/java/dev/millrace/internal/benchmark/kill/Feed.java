package dev.millrace.internal.benchmark.kill;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.benchmark.engine.Clients;
import dev.millrace.internal.broker.LocalBroker;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Seeded payments, a fifth of them sent twice, and confirmations for most. Event times are out of
 * order by less than the watermark's delay, so that no timing can change the right result.
 */
final class Feed implements AutoCloseable {
  private static final int PARTITIONS = 2;
  private static final int CARDS = 200;
  private static final int MILLIS_APART = 10;
  private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");

  /** In payments: 4 seconds of event time. */
  private static final int MOST_BEHIND = 400;

  private final String payments;
  private final String confirmations;
  private final KafkaProducer<byte[], byte[]> producer;
  private final Random random;
  private final Map<Long, List<ProducerRecord<byte[], byte[]>>> due = new HashMap<>();
  private long position;
  private long records;

  Feed(LocalBroker broker, long seed) {
    payments = broker.newTopic("payments", PARTITIONS);
    confirmations = broker.newTopic("confirmations", PARTITIONS);
    producer = Clients.producer(broker.bootstrapServers());
    random = new Random(seed);
  }

  String payments() {
    return payments;
  }

  String confirmations() {
    return confirmations;
  }

  /** Sent so far, to both topics. */
  long records() {
    return records;
  }

  /** Goes on until that many payments have been made. */
  @SuppressWarnings("FutureReturnValueIgnored") // Without a record, no run ever catches up.
  void advanceTo(long target) {
    for (; position < target; position++) {
      Instant time = START.plusMillis(position * MILLIS_APART);
      String payment =
          "{\"id\":%s,\"card\":\"card-%s\",\"cents\":%s,\"time\":\"%s\"}"
              .formatted(position, random.nextInt(CARDS), random.nextInt(100_000), time);
      schedule(payments, payment);
      if (random.nextInt(5) == 0) {
        schedule(payments, payment);
      }
      if (random.nextInt(10) > 0) {
        // Some come after the join's bound.
        schedule(
            confirmations,
            "{\"id\":%s,\"fee\":%s,\"time\":\"%s\"}"
                .formatted(position, random.nextInt(100), time.plusMillis(random.nextInt(4_000))));
      }
      for (ProducerRecord<byte[], byte[]> record :
          Objects.requireNonNullElse(
              due.remove(position), List.<ProducerRecord<byte[], byte[]>>of())) {
        producer.send(record);
        records++;
      }
    }
  }

  private void schedule(String topic, String json) {
    due.computeIfAbsent(position + random.nextInt(MOST_BEHIND), unused -> new ArrayList<>())
        .add(new ProducerRecord<>(topic, random.nextInt(PARTITIONS), null, json.getBytes(UTF_8)));
  }

  @Override
  public void close() {
    producer.close();
  }
}
