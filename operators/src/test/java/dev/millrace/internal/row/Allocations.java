package dev.millrace.internal.row;

import java.lang.management.ManagementFactory;

/** Measures what a piece of per-row work allocates once it is warm. */
public final class Allocations {
  private static final int RUNS = 20_000;

  private Allocations() {}

  public static double bytesPerRun(Runnable work) {
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    repeat(work);
    long before = threads.getCurrentThreadAllocatedBytes();
    repeat(work);
    return (double) (threads.getCurrentThreadAllocatedBytes() - before) / RUNS;
  }

  private static void repeat(Runnable work) {
    for (int i = 0; i < RUNS; i++) {
      work.run();
    }
  }
}
