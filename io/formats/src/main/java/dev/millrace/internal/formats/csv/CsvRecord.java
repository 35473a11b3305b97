package dev.millrace.internal.formats.csv;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cells of a record, and the line that it starts on. */
record CsvRecord(long line, List<@Nullable String> cells) {
  @Nullable String cell(int position) {
    return position >= 0 && position < cells.size() ? cells.get(position) : null;
  }

  /** The cells that hold something. */
  List<String> filled() {
    return cells.stream().flatMap(Stream::ofNullable).filter(cell -> !cell.isBlank()).toList();
  }

  /** An empty row, a row of bare separators, or a Markdown fence. */
  boolean isBlank() {
    String first = cell(0);
    if (cells.size() == 1 && first != null) {
      return first.startsWith("```") || (first.isBlank() && !first.isEmpty());
    }
    return cells.stream().allMatch(cell -> cell == null || cell.isBlank());
  }
}
