package dev.millrace.internal.runtime.time;

import java.time.Instant;

/** The machine's clock in microseconds, read without allocating. */
public final class SystemClock implements FlowClock {
  private static final long TOLERATED_DRIFT_MICROS = 5_000;

  private final long startNanos = System.nanoTime();
  private volatile long offsetMicros = measureOffsetMicros();

  @Override
  public long nowMicros() {
    long micros = System.nanoTime() / 1_000 + offsetMicros;
    if (Math.abs(micros - System.currentTimeMillis() * 1_000) <= TOLERATED_DRIFT_MICROS) {
      return micros;
    }
    offsetMicros = measureOffsetMicros(); // The wall clock was set, or the machine slept.
    return System.nanoTime() / 1_000 + offsetMicros;
  }

  @Override
  public long nanos() {
    return System.nanoTime() - startNanos;
  }

  /** A pause between the two readings can only lower a sample, so the largest is the truest. */
  private static long measureOffsetMicros() {
    long offset = Long.MIN_VALUE;
    for (int sample = 0; sample < 3; sample++) {
      Instant now = Instant.now();
      long monotonicMicros = System.nanoTime() / 1_000;
      long wallMicros = now.getEpochSecond() * 1_000_000 + now.getNano() / 1_000;
      offset = Math.max(offset, wallMicros - monotonicMicros);
    }
    return offset;
  }
}
