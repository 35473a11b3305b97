package dev.millrace.internal.benchmark.trial;

import dev.millrace.internal.benchmark.engine.Measure;

/**
 * How long trials are.
 *
 * @param records the backlog of a drain
 * @param drainSeconds the most that a drain may take from its first output
 * @param warmUpSeconds of paced load before the warm window
 * @param windowSeconds the length of a measured window; the early one starts after as many
 */
public record Sizes(int records, int drainSeconds, int warmUpSeconds, int windowSeconds) {
  /** Payments that wait for the engine when a paced trial starts. */
  static final int WAITING = 100;

  int payments(Measure measure) {
    return measure == Measure.DRAIN
        ? records
        : WAITING + Math.multiplyExact(measure.rate(), warmUpSeconds + windowSeconds);
  }
}
