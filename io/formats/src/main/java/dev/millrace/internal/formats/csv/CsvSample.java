package dev.millrace.internal.formats.csv;

import static java.util.stream.Collectors.groupingBy;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.file.LineScanner;
import dev.millrace.internal.io.file.TextFile;
import dev.millrace.internal.types.StructType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The first records of a file, cut in the dialect that suits them best. */
record CsvSample(Dialect dialect, List<CsvRecord> records, boolean mayBeCutShort) {
  private static final int HEAD_BYTES = 1 << 18;
  private static final int RECORDS_FOR_DIALECT = 100;
  private static final int RECORDS = 2000;
  private static final List<String> SEPARATORS = List.of(",", ";", "\t", "|");
  private static final Pattern SEPARATOR_LINE =
      Pattern.compile("\"?sep=([^\\r\\n])\"?(?=[\\r\\n])");

  /** Where a backslash can only be escaping a quote; otherwise quotes are taken to be doubled. */
  private static final Pattern ESCAPED_QUOTE =
      Pattern.compile("(?m)\\\\\"(?:[^\",;|\\t\\r\\n]|\"(?:[,;|\\t]|$))");

  /**
   * @param columns the declared columns, or none
   */
  static CsvSample of(TextFile file, CsvOptions options, StructType columns) throws IOException {
    Bytes head = file.head(HEAD_BYTES);
    String text = head.toString();
    if (text.lines().findFirst().orElse("").chars().filter(character -> character == 0).count()
        > 2) {
      throw new MillraceException(
          "FAILED_READ_FILE",
          "The file %s is not text in the expected encoding. Save it as CSV, or set the option `encoding`, as to UTF-16LE."
              .formatted(file.path()));
    }
    char escape =
        options.escape.orElse(
            ESCAPED_QUOTE.matcher(text).find() && !text.contains(":\"\"") ? '\\' : options.quote);
    Matcher declared = SEPARATOR_LINE.matcher(text);
    boolean isDeclared = declared.lookingAt();
    List<String> separators =
        options
            .separator
            .map(List::of)
            .orElse(isDeclared ? List.of(declared.group(1)) : SEPARATORS);
    Dialect dialect =
        separators.stream()
            .map(separator -> new Dialect(separator, options.quote, escape))
            .map(
                candidate ->
                    new CsvSample(
                        candidate, cut(head, options, candidate, RECORDS_FOR_DIALECT), false))
            .reduce((best, other) -> other.fit(columns) > best.fit(columns) ? other : best)
            .orElseThrow()
            .dialect();
    return new CsvSample(
        dialect,
        cut(head, options, dialect, RECORDS).stream()
            .filter(record -> !isDeclared || record.line() > 1)
            .toList(),
        text.indexOf('\n') < 0 && text.indexOf('\r') < 0);
  }

  /** The commonest number of cells, or the larger of two. */
  int width() {
    return records.stream()
        .collect(groupingBy(record -> record.cells().size(), Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  /** Higher for a header that names the columns, then for their number, then for regular rows. */
  private double fit(StructType columns) {
    int width = width();
    if (width < 2) {
      return 0;
    }
    double regular =
        records.stream().filter(record -> record.cells().size() == width).count()
            / (double) records.size();
    return (CsvHeader.naming(records, columns).isPresent() ? 4 : 0)
        + (width == columns.size() ? 2 : 0)
        + regular;
  }

  private static List<CsvRecord> cut(Bytes head, CsvOptions options, Dialect dialect, int count) {
    CsvFraming framing = new CsvFraming(options, dialect);
    CellSplitter splitter = new CellSplitter(options, dialect, true);
    List<CsvRecord> records = new ArrayList<>();
    try (LineScanner scanner = LineScanner.over(head, framing)) {
      for (Bytes text = scanner.next();
          text != null && records.size() < count;
          text = scanner.next()) {
        CsvRecord record = new CsvRecord(scanner.number(), splitter.split(text.toString()));
        if (!record.isBlank()) {
          records.add(record);
        }
      }
    } catch (IOException impossibleInMemory) {
      throw new UncheckedIOException(impossibleInMemory);
    }
    return records;
  }
}
