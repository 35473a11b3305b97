package dev.millrace.internal.benchmark.trial;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;

/** A reading of the clocks that say who had the CPUs. They tick every 10 ms. */
record Usage(long nanos, Duration engine, Duration stolen) {
  private static final Path STAT = Path.of("/proc/stat");
  private static final int STEAL_FIELD = 8;
  private static final int MILLIS_PER_TICK = 10;

  /** Only Linux says what the hypervisor took; elsewhere that reads as zero. */
  static Usage now(Process engine) throws IOException {
    long ticks =
        Files.exists(STAT)
            ? Long.parseLong(Files.readAllLines(STAT).get(0).split(" +", -1)[STEAL_FIELD])
            : 0;
    return new Usage(
        System.nanoTime(),
        engine.info().totalCpuDuration().orElse(Duration.ZERO),
        Duration.ofMillis(ticks * MILLIS_PER_TICK));
  }

  double secondsSince(Usage before) {
    return (nanos - before.nanos) / 1e9;
  }

  double coresSince(Usage before, Function<Usage, Duration> clock) {
    return clock.apply(this).minus(clock.apply(before)).toNanos() / (double) (nanos - before.nanos);
  }
}
