package dev.millrace.internal.io.rate;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** When each value is due. The rate climbs evenly from zero during the ramp, then holds. */
record Schedule(long rowsPerSecond, Duration rampUp) {
  private static final double MICROS_PER_SECOND = 1e6;

  /** Microseconds from value 0 to this one. */
  long dueMicros(long value) {
    double steady = value * MICROS_PER_SECOND / rowsPerSecond;
    double ramp = TimeUnit.MICROSECONDS.convert(rampUp);
    return (long) (steady < ramp / 2 ? Math.sqrt(2 * steady * ramp) : steady + ramp / 2);
  }
}
