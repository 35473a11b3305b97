package dev.millrace.internal.runtime.time;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** All the time that tasks and the coordinator know, so that a test can move it. */
public interface FlowClock {
  /** The wall clock, since 1970. */
  long nowMicros();

  /** A clock that never goes back, from 0 at its creation. */
  long nanos();

  /** The length in nanoseconds, cut at 146 years so that adding it to a reading cannot overflow. */
  static long toNanos(Duration length) {
    return Math.min(TimeUnit.NANOSECONDS.convert(length), Long.MAX_VALUE / 2);
  }
}
