package dev.millrace.internal.benchmark.latency;

/**
 * The input of one trial.
 *
 * @param rate payments a second
 */
record Load(int rate, int users, int partitions, int warmUpSeconds, int measuredSeconds) {
  int records() {
    return Math.multiplyExact(rate, warmUpSeconds + measuredSeconds);
  }
}
