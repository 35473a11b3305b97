package dev.millrace.internal.benchmark.report;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Rows of a table. */
final class Markdown {
  private Markdown() {}

  static String header(List<String> titles) {
    return row(titles) + "|---".repeat(titles.size()) + "|\n";
  }

  static String row(List<String> cells) {
    return cells.stream()
        .map(cell -> cell.replace("|", "\\|"))
        .collect(joining(" | ", "| ", " |\n"));
  }
}
