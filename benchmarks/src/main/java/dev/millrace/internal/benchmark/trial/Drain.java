package dev.millrace.internal.benchmark.trial;

import dev.millrace.internal.benchmark.result.Figure;
import dev.millrace.internal.benchmark.result.Outcome;
import dev.millrace.internal.benchmark.workload.Ledger;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** An engine works off a backlog. Only end offsets are watched meanwhile; the check comes after. */
final class Drain {
  private static final long SAMPLE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(15);
  private static final long SURPLUS_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final Subject subject;
  private final OutputReader outputs;
  private final Ledger ledger;

  /** Taken whenever the output has grown. */
  private final List<Sample> samples = new ArrayList<>();

  private record Sample(long outputs, Usage usage) {}

  Drain(Subject subject, OutputReader outputs, Ledger ledger) {
    this.subject = subject;
    this.outputs = outputs;
    this.ledger = ledger;
  }

  Outcome run(Duration limit) throws IOException {
    subject.awaitFirstOutput(this::sample);
    long deadlineNanos = System.nanoTime() + limit.toNanos();
    while (isWorking() && System.nanoTime() < deadlineNanos) {
      sample();
    }
    boolean cutOff = isWorking();
    putFigures();
    LockSupport.parkNanos(SURPLUS_NANOS);
    return subject.finish(outputs, ledger, cutOff, List.of());
  }

  private boolean isWorking() {
    return last().outputs() < ledger.due()
        && System.nanoTime() - last().usage().nanos() < STALL_NANOS;
  }

  private boolean sample() throws IOException {
    LockSupport.parkNanos(SAMPLE_NANOS);
    subject.checkAlive();
    long written = outputs.written();
    boolean grown = written > (samples.isEmpty() ? 0 : last().outputs());
    if (grown) {
      samples.add(new Sample(written, subject.usage()));
    }
    return grown;
  }

  private void putFigures() {
    Sample half = at(0.5);
    subject.put(Figure.RECORDS_PER_CPU_SECOND, perCpuSecondSince(half));
    subject.put(Figure.LAST_QUARTER_PER_CPU_SECOND, perCpuSecondSince(at(0.75)));
    subject.put(Figure.RECORDS_PER_SECOND, perSecondSince(half));
    subject.put(Figure.MILLION_RECORDS, last().outputs() * ledger.paymentsPerOutput() / 1e6);
    subject.putCores(half.usage(), last().usage());
  }

  private double perSecondSince(Sample from) {
    return (last().outputs() - from.outputs())
        * ledger.paymentsPerOutput()
        / last().usage().secondsSince(from.usage());
  }

  private double perCpuSecondSince(Sample from) {
    return perSecondSince(from) / last().usage().coresSince(from.usage(), Usage::engine);
  }

  /** The first sample with that share of all outputs. */
  private Sample at(double share) {
    return samples.stream()
        .filter(sample -> sample.outputs() >= share * last().outputs())
        .findFirst()
        .orElseThrow();
  }

  private Sample last() {
    return samples.get(samples.size() - 1);
  }
}
