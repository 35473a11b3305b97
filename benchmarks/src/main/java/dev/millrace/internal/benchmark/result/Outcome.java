package dev.millrace.internal.benchmark.result;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What one trial found.
 *
 * @param note why the status is not {@code OK}
 * @param curveMs the warm latency at each of {@link #CURVE_PERCENTILES}, if latency was measured
 */
public record Outcome(
    Status status, String note, Map<Figure, Double> figures, List<Double> curveMs) {
  /** From 0 to 99.99, evenly spaced in the number of nines. */
  public static final List<Double> CURVE_PERCENTILES =
      IntStream.rangeClosed(0, 40)
          .mapToObj(step -> 100 - 100 * Math.pow(10, -step / 10.0))
          .toList();

  /** How a trial ended. */
  public enum Status {
    OK,
    /** The engine was still behind at the end. What it wrote is right. */
    CUT_OFF,
    /** The engine cannot do the workload. */
    REFUSED,
    /** The engine ended, or its outputs are not right. */
    FAILED;

    public boolean counts() {
      return this == OK || this == CUT_OFF;
    }

    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  public static Outcome without(Status status, String note) {
    return new Outcome(status, note, Map.of(), List.of());
  }

  /** For a person who watches the run. */
  public String summary() {
    return Stream.of(
            Stream.of(status.label(), note).filter(text -> !text.isEmpty()),
            new TreeMap<>(figures)
                .entrySet().stream()
                    .map(
                        entry ->
                            entry.getKey().label() + " " + entry.getKey().format(entry.getValue())))
        .flatMap(texts -> texts)
        .collect(joining("; "));
  }
}
