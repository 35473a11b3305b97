package dev.millrace.internal.benchmark.latency;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.internal.benchmark.engine.Clients;
import dev.millrace.internal.benchmark.engine.Engine;
import dev.millrace.internal.benchmark.engine.Job;
import dev.millrace.internal.benchmark.workload.Ledger;
import dev.millrace.internal.benchmark.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;

/** One fresh engine process on fresh topics: started, warmed, measured and checked. */
final class Trial {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final long START_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(90);
  private static final long END_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(20);

  private final String engineName;
  private final Child engine;
  private final KafkaConsumer<byte[], byte[]> outputs;
  private final Schedule schedule;
  private final Ledger ledger;
  private final Histogram latencyMicros = new Histogram(3);

  private Trial(
      String engineName,
      Child engine,
      KafkaConsumer<byte[], byte[]> outputs,
      Schedule schedule,
      Workload workload) {
    this.engineName = engineName;
    this.engine = engine;
    this.outputs = outputs;
    this.schedule = schedule;
    this.ledger = workload.newLedger(schedule.payments(), schedule::dueNanos);
  }

  static Result run(Engine engine, Workload workload, Load load, Broker broker, Path scratch)
      throws IOException, InterruptedException, ExecutionException {
    Job job =
        new Job(
            workload,
            broker.address(),
            broker.newTopic(load.partitions()),
            broker.newTopic(load.partitions()),
            Files.createTempDirectory(scratch, engine.name()));
    ExecutorService sender = Executors.newSingleThreadExecutor();
    try (KafkaProducer<byte[], byte[]> producer = Clients.producer(job.brokers());
        KafkaConsumer<byte[], byte[]> outputs = Clients.consumer(job.brokers(), job.outputTopic());
        Child child =
            new Child(
                engine.launcher(job).redirectOutput(ProcessBuilder.Redirect.DISCARD),
                Files.createTempFile(scratch, engine.name(), ".log"))) {
      return new Trial(
              engine.name(),
              child,
              outputs,
              new Schedule(load, producer, job.inputTopic()),
              workload)
          .measure(sender);
    } finally {
      sender.shutdownNow();
    }
  }

  private Result measure(ExecutorService sender)
      throws IOException, InterruptedException, ExecutionException {
    awaitFirstOutput();
    Future<Histogram> sendLag = schedule.start(sender);
    receiveUntil(schedule.measuredFromNanos());
    Usage before = Usage.now(engine);
    receiveUntil(schedule.endNanos());
    Usage after = Usage.now(engine);
    // An engine that is behind may finish, for as long as it keeps making progress.
    for (long heardNanos = System.nanoTime();
        ledger.missing() > 0 && System.nanoTime() - heardNanos < END_PATIENCE_NANOS; ) {
      int missing = ledger.missing();
      receive();
      heardNanos = ledger.missing() < missing ? System.nanoTime() : heardNanos;
    }
    receiveUntil(System.nanoTime() + 3 * POLL.toNanos()); // Surplus outputs must show too.
    return new Result(
        engineName,
        millis(latencyMicros, 50),
        millis(latencyMicros, 99),
        millis(latencyMicros, 99.9),
        millis(latencyMicros, 100),
        after.coresSince(before, Usage::engine),
        after.coresSince(before, Usage::stolen),
        millis(sendLag.get(), 99),
        ledger.missing(),
        ledger.wrong(),
        ledger.repeated());
  }

  private void awaitFirstOutput() throws IOException {
    schedule.sendPrimer();
    long deadlineNanos = System.nanoTime() + START_PATIENCE_NANOS;
    while (System.nanoTime() < deadlineNanos) {
      ConsumerRecords<byte[], byte[]> records = poll();
      if (!records.isEmpty()) {
        records.forEach(this::check);
        return;
      }
    }
    throw engine.failure(engineName + " wrote nothing.");
  }

  private void receiveUntil(long nanos) throws IOException {
    while (System.nanoTime() < nanos) {
      receive();
    }
  }

  private void receive() throws IOException {
    ConsumerRecords<byte[], byte[]> records = poll();
    long arrivedNanos = System.nanoTime();
    for (ConsumerRecord<byte[], byte[]> record : records) {
      OptionalLong dueNanos = check(record);
      if (dueNanos.isPresent() && dueNanos.getAsLong() >= schedule.measuredFromNanos()) {
        latencyMicros.recordValue((arrivedNanos - dueNanos.getAsLong()) / 1_000);
      }
    }
  }

  private OptionalLong check(ConsumerRecord<byte[], byte[]> record) {
    return ledger.accept(requireNonNullElse(record.value(), new byte[0]));
  }

  private ConsumerRecords<byte[], byte[]> poll() throws IOException {
    if (!engine.process().isAlive()) {
      throw engine.failure(engineName + " has ended.");
    }
    return outputs.poll(POLL);
  }

  private static double millis(Histogram micros, double percentile) {
    return micros.getValueAtPercentile(percentile) / 1e3;
  }
}
