package dev.millrace.internal.runtime.metrics;

import java.util.concurrent.atomic.AtomicLong;

/**
 * One run's dead letters. A sink's own threads add to them too, even after a task's last report.
 */
public final class DeadLetterCounts {
  private final AtomicLong letters = new AtomicLong();
  private final AtomicLong refusedOutputs = new AtomicLong();

  /** Returns whether it is the first. */
  public boolean addLetter() {
    return letters.incrementAndGet() == 1;
  }

  /** Counts a row that was handed to the sink, and is no output after all. */
  public void addRefusedOutput() {
    refusedOutputs.incrementAndGet();
  }

  long letters() {
    return letters.get();
  }

  long refusedOutputs() {
    return refusedOutputs.get();
  }
}
