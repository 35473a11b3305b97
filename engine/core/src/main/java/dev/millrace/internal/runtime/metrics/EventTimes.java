package dev.millrace.internal.runtime.metrics;

import java.util.Map;

/** The least, greatest and mean of the event times seen in a stretch of reading. */
public final class EventTimes {
  private long count;
  private long minMicros = Long.MAX_VALUE;
  private long maxMicros = Long.MIN_VALUE;
  private double sumMicros;

  public void add(long eventMicros) {
    count++;
    minMicros = Math.min(minMicros, eventMicros);
    maxMicros = Math.max(maxMicros, eventMicros);
    sumMicros += (double) eventMicros;
  }

  void addAll(EventTimes other) {
    count += other.count;
    minMicros = Math.min(minMicros, other.minMicros);
    maxMicros = Math.max(maxMicros, other.maxMicros);
    sumMicros += other.sumMicros;
  }

  /** By the names in a progress report; empty when there was none. */
  Map<String, Long> summaryMicros() {
    if (count == 0) {
      return Map.of();
    }
    long meanMicros =
        Math.max(minMicros, Math.min(maxMicros, Math.round(sumMicros / (double) count)));
    return Map.of("avg", meanMicros, "max", maxMicros, "min", minMicros);
  }
}
