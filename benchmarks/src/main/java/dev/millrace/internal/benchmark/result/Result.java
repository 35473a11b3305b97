package dev.millrace.internal.benchmark.result;

import dev.millrace.internal.benchmark.engine.Measure;

/**
 * One line of a results file.
 *
 * @param version of this format
 * @param setup the machine, and the options that bear on the figures
 */
public record Result(
    int version,
    Measure measure,
    String workload,
    String engine,
    int round,
    String setup,
    Outcome outcome) {
  public static final int VERSION = 1;

  boolean isOf(Measure otherMeasure, String otherWorkload, String otherEngine) {
    return measure == otherMeasure && workload.equals(otherWorkload) && engine.equals(otherEngine);
  }
}
