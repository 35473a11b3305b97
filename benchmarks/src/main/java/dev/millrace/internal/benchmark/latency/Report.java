package dev.millrace.internal.benchmark.latency;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables that the harness prints, in Markdown. */
final class Report {
  static final String TRIALS_HEADER =
      """
      | round | engine | p50 ms | p99 ms | p99.9 ms | max ms | cores | stolen cores | send lag p99 ms | missing / wrong / repeated |
      |---|---|---|---|---|---|---|---|---|---|""";

  private Report() {}

  static String trial(int round, Result result) {
    return String.format(
        Locale.ROOT,
        "| %d | %s | %.2f | %.2f | %.2f | %.2f | %.2f | %.2f | %.2f | %d / %d / %d |",
        round,
        result.engine(),
        result.p50Ms(),
        result.p99Ms(),
        result.p999Ms(),
        result.maxMs(),
        result.cores(),
        result.stolenCores(),
        result.sendLagP99Ms(),
        result.missing(),
        result.wrong(),
        result.repeated());
  }

  /**
   * Each trial is divided by the baseline's of the same round, which met the most similar machine.
   */
  static String ratios(Map<String, List<Result>> roundsByEngine, String baseline) {
    List<Result> base = requireNonNull(roundsByEngine.get(baseline));
    StringBuilder table =
        new StringBuilder(
            "| ratio to %s: median (least to greatest) | p50 | p99 | p99.9 | CPU |\n|---|---|---|---|---|"
                .formatted(baseline));
    roundsByEngine.forEach(
        (engine, rounds) -> {
          if (!engine.equals(baseline)) {
            table.append(
                Stream.<ToDoubleFunction<Result>>of(
                        Result::p50Ms, Result::p99Ms, Result::p999Ms, Result::cores)
                    .map(figure -> ratio(rounds, base, figure))
                    .collect(joining(" | ", "\n| " + engine + " | ", " |")));
          }
        });
    return table.toString();
  }

  private static String ratio(
      List<Result> rounds, List<Result> base, ToDoubleFunction<Result> figure) {
    double[] ratios =
        IntStream.range(0, rounds.size())
            .mapToDouble(
                i -> figure.applyAsDouble(rounds.get(i)) / figure.applyAsDouble(base.get(i)))
            .sorted()
            .toArray();
    double median = (ratios[(ratios.length - 1) / 2] + ratios[ratios.length / 2]) / 2;
    return String.format(
        Locale.ROOT, "%.2f (%.2f to %.2f)", median, ratios[0], ratios[ratios.length - 1]);
  }
}
