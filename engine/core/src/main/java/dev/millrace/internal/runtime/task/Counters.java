package dev.millrace.internal.runtime.task;

import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.Metric;
import java.util.EnumMap;
import java.util.Map;

/** One counter of each metric. */
final class Counters {
  private final Map<Metric, Counter> counters = new EnumMap<>(Metric.class);

  Counter of(Metric metric) {
    return counters.computeIfAbsent(metric, unused -> new Counter());
  }

  long get(Metric metric) {
    return of(metric).get();
  }
}
