package dev.millrace.internal.benchmark.latency;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.benchmark.engine.Clients;
import dev.millrace.internal.benchmark.workload.Payments;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;
import org.apache.kafka.clients.producer.KafkaProducer;

/**
 * Sends payments at fixed times. Each carries the time at which it was due, however late it leaves,
 * so a stall counts against every record that it delays. The first is sent ahead of the schedule,
 * and its output shows that the engine is up.
 */
final class Schedule {
  private static final long SECOND_NANOS = 1_000_000_000;
  private static final long LEAD_NANOS = 100_000_000;

  private final Load load;
  private final Payments payments;
  private final KafkaProducer<byte[], byte[]> producer;
  private final String topic;
  private final long primerNanos = System.nanoTime();
  private long startNanos;

  Schedule(Load load, KafkaProducer<byte[], byte[]> producer, String topic) {
    this.load = load;
    this.payments = new Payments(1 + load.records(), load.users());
    this.producer = producer;
    this.topic = topic;
  }

  Payments payments() {
    return payments;
  }

  long dueNanos(int index) {
    return index == 0 ? primerNanos : startNanos + (index - 1) * SECOND_NANOS / load.rate();
  }

  long measuredFromNanos() {
    return startNanos + load.warmUpSeconds() * SECOND_NANOS;
  }

  long endNanos() {
    return measuredFromNanos() + load.measuredSeconds() * SECOND_NANOS;
  }

  void sendPrimer() {
    send(0);
    producer.flush();
  }

  /** Sends the rest on that thread, and gives how late the measured ones left, in microseconds. */
  Future<Histogram> start(ExecutorService thread) {
    startNanos = System.nanoTime() + LEAD_NANOS;
    return thread.submit(this::sendAll);
  }

  private Histogram sendAll() {
    Histogram lagMicros = new Histogram(3);
    for (int index = 1;
        index < payments.size() && !Thread.currentThread().isInterrupted();
        index++) {
      long dueNanos = dueNanos(index);
      while (System.nanoTime() < dueNanos) {
        LockSupport.parkNanos(dueNanos - System.nanoTime());
      }
      if (dueNanos >= measuredFromNanos()) {
        lagMicros.recordValue((System.nanoTime() - dueNanos) / 1_000);
      }
      send(index);
    }
    return lagMicros;
  }

  private void send(int index) {
    Clients.send(
        producer,
        topic,
        payments.transactionId(index).getBytes(UTF_8),
        payments.json(index, dueNanos(index)));
  }
}
