package dev.millrace.internal.benchmark.trial;

import dev.millrace.internal.benchmark.result.Figure;
import dev.millrace.internal.benchmark.result.Outcome;
import dev.millrace.internal.benchmark.workload.Ledger;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** An engine gets payments on a schedule, or none, from its first output on. */
final class Paced {
  private static final long CATCH_UP_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Subject subject;
  private final OutputReader outputs;
  private final Ledger ledger;
  private final Sizes sizes;
  private final Histogram earlyMicros = new Histogram(3);
  private final Histogram warmMicros = new Histogram(3);

  Paced(Subject subject, OutputReader outputs, Ledger ledger, Sizes sizes) {
    this.subject = subject;
    this.outputs = outputs;
    this.ledger = ledger;
    this.sizes = sizes;
  }

  Outcome idle() throws IOException, InterruptedException {
    awaitFirstOutput();
    TimeUnit.MILLISECONDS.sleep(sizes.windowSeconds() * 500L); // The compiler finishes.
    Usage before = subject.usage();
    TimeUnit.SECONDS.sleep(sizes.windowSeconds());
    subject.putCores(before, subject.usage());
    return subject.finish(outputs, ledger, false, List.of());
  }

  Outcome load(PaymentWriter writer, int rate) throws IOException, InterruptedException {
    awaitFirstOutput();
    Schedule schedule = new Schedule(System.nanoTime(), rate);
    int end = schedule.indexAt(sizes.warmUpSeconds() + sizes.windowSeconds());
    FutureTask<Histogram> sendLag =
        new FutureTask<>(() -> schedule.send(writer, end, sizes.warmUpSeconds()));
    new Thread(sendLag, "sender").start();
    try {
      boolean cutOff = receive(schedule);
      subject.put(Figure.SEND_LAG_P99_MS, millis(sendLag.get(), 99));
      putLatencies();
      return subject.finish(
          outputs,
          ledger,
          cutOff,
          Outcome.CURVE_PERCENTILES.stream()
              .map(percentile -> millis(warmMicros, percentile))
              .toList());
    } catch (ExecutionException failure) {
      throw new IOException("The harness could not send: " + failure.getCause(), failure);
    } finally {
      sendLag.cancel(true);
    }
  }

  private void awaitFirstOutput() throws IOException {
    subject.awaitFirstOutput(() -> outputs.poll((position, nanos) -> {}));
  }

  /** Says whether the engine was still behind at the end. */
  private boolean receive(Schedule schedule) throws IOException {
    OutputReader.Listener listener = (index, nanos) -> record(schedule, index, nanos);
    long endNanos = schedule.nanosAt(sizes.warmUpSeconds() + sizes.windowSeconds());
    receiveUntil(schedule.nanosAt(sizes.warmUpSeconds()), listener);
    Usage before = subject.usage();
    receiveUntil(endNanos, listener);
    subject.putCores(before, subject.usage());
    long heardNanos = endNanos;
    while (ledger.missing() > 0 && System.nanoTime() < endNanos + CATCH_UP_NANOS) {
      heardNanos = outputs.poll(listener) ? System.nanoTime() : heardNanos;
    }
    // What has not come has taken at least until now.
    long now = System.nanoTime();
    ledger.missingPositions().forEach(index -> record(schedule, index, now));
    return ledger.missing() > 0 && now - heardNanos < CATCH_UP_NANOS / 2;
  }

  private void receiveUntil(long nanos, OutputReader.Listener listener) throws IOException {
    while (System.nanoTime() < nanos) {
      if (!outputs.poll(listener)) {
        subject.checkAlive();
      }
    }
  }

  private void record(Schedule schedule, int index, long arrivedNanos) {
    long micros = Math.max(0, arrivedNanos - schedule.dueNanos(index)) / 1_000;
    if (index >= schedule.indexAt(sizes.windowSeconds())
        && index < schedule.indexAt(2 * sizes.windowSeconds())) {
      earlyMicros.recordValue(micros);
    }
    if (index >= schedule.indexAt(sizes.warmUpSeconds())) {
      warmMicros.recordValue(micros);
    }
  }

  private void putLatencies() {
    subject.put(Figure.P50_MS, millis(warmMicros, 50));
    subject.put(Figure.P99_MS, millis(warmMicros, 99));
    subject.put(Figure.P999_MS, millis(warmMicros, 99.9));
    if (sizes.warmUpSeconds() >= sizes.windowSeconds()) {
      subject.put(Figure.EARLY_P50_MS, millis(earlyMicros, 50));
      subject.put(Figure.EARLY_P99_MS, millis(earlyMicros, 99));
    }
  }

  private static double millis(Histogram micros, double percentile) {
    return micros.getValueAtPercentile(percentile) / 1e3;
  }
}
