package dev.millrace.internal.benchmark.latency;

/**
 * One trial's figures, over its measured window.
 *
 * @param cores the CPU that the engine used
 * @param stolenCores the CPU that the hypervisor gave to other machines
 * @param sendLagP99Ms how late the harness itself sent, which is part of the latencies
 */
record Result(
    String engine,
    double p50Ms,
    double p99Ms,
    double p999Ms,
    double maxMs,
    double cores,
    double stolenCores,
    double sendLagP99Ms,
    int missing,
    int wrong,
    int repeated) {
  /** Nothing fails during a trial, so nothing may be repeated either. */
  boolean correct() {
    return missing == 0 && wrong == 0 && repeated == 0;
  }
}
