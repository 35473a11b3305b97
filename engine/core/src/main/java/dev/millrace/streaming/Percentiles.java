package dev.millrace.streaming;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;

/** The spread of one latency, in milliseconds with fractions. */
public final class Percentiles {
  private final double p0;
  private final double p50;
  private final double p90;
  private final double p95;
  private final double p99;

  private Percentiles(DoubleUnaryOperator millisAt) {
    p0 = millisAt.applyAsDouble(0);
    p50 = millisAt.applyAsDouble(50);
    p90 = millisAt.applyAsDouble(90);
    p95 = millisAt.applyAsDouble(95);
    p99 = millisAt.applyAsDouble(99);
  }

  /** Samples a function from a percentile, 0 to 100, to milliseconds. */
  public static Percentiles of(DoubleUnaryOperator millisAt) {
    return new Percentiles(millisAt);
  }

  public double p0() {
    return p0;
  }

  public double p50() {
    return p50;
  }

  public double p90() {
    return p90;
  }

  public double p95() {
    return p95;
  }

  public double p99() {
    return p99;
  }

  @Override
  public String toString() {
    return ProgressJson.compact(fields());
  }

  Map<String, Double> fields() {
    return new TreeMap<>(Map.of("P0", p0, "P50", p50, "P90", p90, "P95", p95, "P99", p99));
  }
}
