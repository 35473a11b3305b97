package dev.millrace.internal.benchmark.report;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.benchmark.engine.Measure;
import dev.millrace.internal.benchmark.result.Figure;
import dev.millrace.internal.benchmark.result.Outcome;
import dev.millrace.internal.benchmark.result.Outcome.Status;
import dev.millrace.internal.benchmark.result.Result;
import dev.millrace.internal.benchmark.result.Results;
import dev.millrace.internal.benchmark.result.Spread;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Every figure of a run, with a table for each measure. */
public final class Tables {
  private final Results results;

  private record Series(Measure measure, String workload, String engine) {
    Series(Result result) {
      this(result.measure(), result.workload(), result.engine());
    }
  }

  private Tables(Results results) {
    this.results = results;
  }

  public static String of(Results results) {
    return "Each cell is the median of the rounds, with the least and the greatest in brackets.\n"
        + Arrays.stream(Measure.values()).map(new Tables(results)::section).collect(joining());
  }

  private String section(Measure measure) {
    List<Result> trials =
        results.all().stream().filter(result -> result.measure() == measure).toList();
    if (trials.isEmpty()) {
      return "";
    }
    List<String> titles = new ArrayList<>(List.of("workload", "engine", "rounds"));
    columns(measure).forEach(figure -> titles.add(figure.label()));
    titles.add("notes");
    List<String> workloads = trials.stream().map(Result::workload).distinct().toList();
    return "\n## %s\n\n%s\n\n"
            .formatted(
                measure, trials.stream().map(Result::setup).distinct().collect(joining("\n")))
        + Markdown.header(titles)
        + trials.stream()
            .map(Series::new)
            .distinct()
            .sorted(Comparator.comparingInt(series -> workloads.indexOf(series.workload())))
            .map(this::row)
            .collect(joining());
  }

  private static List<Figure> columns(Measure measure) {
    return switch (measure) {
      case DRAIN ->
          List.of(
              Figure.RECORDS_PER_CPU_SECOND,
              Figure.LAST_QUARTER_PER_CPU_SECOND,
              Figure.RECORDS_PER_SECOND,
              Figure.MILLION_RECORDS,
              Figure.PEAK_MEMORY_MB,
              Figure.STOLEN_CORES);
      case LATENCY, FAST ->
          List.of(
              Figure.P50_MS,
              Figure.P99_MS,
              Figure.P999_MS,
              Figure.EARLY_P50_MS,
              Figure.EARLY_P99_MS,
              Figure.CORES,
              Figure.FIRST_OUTPUT_SECONDS,
              Figure.PEAK_MEMORY_MB,
              Figure.SEND_LAG_P99_MS,
              Figure.STOLEN_CORES);
      case IDLE ->
          List.of(
              Figure.CORES,
              Figure.FIRST_OUTPUT_SECONDS,
              Figure.PEAK_MEMORY_MB,
              Figure.STOLEN_CORES);
    };
  }

  private String row(Series series) {
    List<Outcome> outcomes =
        results.of(series.measure(), series.workload(), series.engine()).stream()
            .map(Result::outcome)
            .toList();
    long counted = outcomes.stream().filter(outcome -> outcome.status().counts()).count();
    List<String> cells =
        new ArrayList<>(List.of(series.workload(), series.engine(), Long.toString(counted)));
    for (Figure figure : columns(series.measure())) {
      cells.add(
          results
              .spread(series.measure(), series.workload(), series.engine(), figure)
              .map(spread -> cell(figure, spread))
              .orElse(""));
    }
    cells.add(
        outcomes.stream()
            .filter(outcome -> outcome.status() != Status.OK)
            .map(
                outcome ->
                    outcome.status().label()
                        + (outcome.note().isEmpty() ? "" : ": " + outcome.note()))
            .distinct()
            .collect(joining("; ")));
    return Markdown.row(cells);
  }

  private static String cell(Figure figure, Spread spread) {
    return spread.rounds() == 1
        ? figure.format(spread.median())
        : "%s (%s to %s)"
            .formatted(
                figure.format(spread.median()),
                figure.format(spread.least()),
                figure.format(spread.greatest()));
  }
}
