package dev.millrace.internal.benchmark.result;

import dev.millrace.internal.benchmark.engine.Measure;
import java.util.Locale;

/** A number that a trial measures. */
public enum Figure {
  RECORDS_PER_CPU_SECOND("records per CPU-second", "%,.0f"),
  /** Close to the second half's figure if the engine was warm. */
  LAST_QUARTER_PER_CPU_SECOND("the same, last quarter", "%,.0f"),
  RECORDS_PER_SECOND("records per second", "%,.0f"),
  MILLION_RECORDS("million records", "%.1f"),
  P50_MS("p50 ms", "%.2f"),
  P99_MS("p99 ms", "%.2f"),
  P999_MS("p99.9 ms", "%.1f"),
  EARLY_P50_MS("early p50 ms", "%.2f"),
  EARLY_P99_MS("early p99 ms", "%.2f"),
  CORES("cores", "%.3f"),
  FIRST_OUTPUT_SECONDS("first output s", "%.2f"),
  PEAK_MEMORY_MB("peak MB", "%,.0f"),
  /** How late the harness itself sent, which is part of the latencies. */
  SEND_LAG_P99_MS("send lag p99 ms", "%.1f"),
  /** What the hypervisor gave to other machines. */
  STOLEN_CORES("stolen cores", "%.2f");

  private final String label;
  private final String pattern;

  Figure(String label, String pattern) {
    this.label = label;
    this.pattern = pattern;
  }

  public String label() {
    return label;
  }

  public String format(double value) {
    return String.format(Locale.ROOT, pattern, value);
  }

  public boolean moreIsBetter() {
    return this == RECORDS_PER_CPU_SECOND;
  }

  /** The figure by which engines are ranked. */
  public static Figure headline(Measure measure) {
    return switch (measure) {
      case DRAIN -> RECORDS_PER_CPU_SECOND;
      case LATENCY, FAST -> P99_MS;
      case IDLE -> CORES;
    };
  }
}
