package dev.millrace.internal.formats.csv;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.io.spelling.FileSpelling;
import dev.millrace.internal.types.StructType;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where a file's columns are.
 *
 * @param record the header, if the file has one
 * @param positions for each column of the schema, its cell
 */
record CsvHeader(@Nullable CsvRecord record, List<Integer> positions) {
  private static final Logger LOG = LoggerFactory.getLogger(CsvHeader.class);

  /** How many records may lie above the header. */
  private static final int MAX_TITLE_RECORDS = 50;

  static CsvHeader of(CsvSample sample, StructType columns, CsvOptions options, Path file) {
    List<Integer> inOrder = IntStream.range(0, columns.size()).boxed().toList();
    boolean expected = options.header.orElse(false);
    if (sample.records().isEmpty() || options.header.equals(Optional.of(false))) {
      return new CsvHeader(null, inOrder);
    }
    if (options.enforceSchema.orElse(false)) {
      return new CsvHeader(expected ? sample.records().get(0) : null, inOrder);
    }
    Optional<CsvRecord> named =
        naming(expected ? sample.records() : sample.records().subList(0, 1), columns);
    if (named.isPresent()) {
      return new CsvHeader(named.get(), positions(named.get(), columns));
    }
    if (!expected) {
      return new CsvHeader(null, inOrder);
    }
    CsvRecord header = belowTitle(sample);
    List<Integer> found = positions(header, columns);
    if (sample.mayBeCutShort()) {
      return new CsvHeader(header, inOrder);
    }
    String missing =
        inOrder.stream()
            .filter(i -> found.get(i) < 0)
            .map(i -> "`" + columns.name(i) + "`")
            .collect(joining(", "));
    String problem =
        "The header of %s, line %d, has no column %s. It has %s."
            .formatted(
                file,
                header.line(),
                missing,
                header.filled().stream()
                    .limit(MAX_TITLE_RECORDS)
                    .map(name -> "`" + RowAssembler.shorten(name) + "`")
                    .collect(joining(", ")));
    // Spark goes by position, which is safe only if the schema merely gives the columns other
    // names.
    if (options.enforceSchema.isPresent()
        || names(header).size() != columns.size()
        || inOrder.stream().anyMatch(i -> found.get(i) >= 0 && !found.get(i).equals(i))) {
      throw new MillraceException(
          "CSV_HEADER_MISMATCH",
          problem
              + " Correct the schema or the option `sep`, or set `enforceSchema` to true to go by position.");
    }
    LOG.warn(
        "{} Its columns are read by position. To do so without this warning, set the option `enforceSchema` to true.",
        problem);
    return new CsvHeader(header, inOrder);
  }

  /** The first record that names every column. */
  static Optional<CsvRecord> naming(List<CsvRecord> records, StructType columns) {
    return records.stream()
        .limit(MAX_TITLE_RECORDS)
        .filter(record -> columns.size() > 0 && !positions(record, columns).contains(-1))
        .findFirst();
  }

  /**
   * The columns of a file without a schema: its header's names, or Spark's {@code _c0} and so on.
   */
  static List<String> names(CsvSample sample, CsvOptions options) {
    if (sample.records().isEmpty()) {
      return List.of();
    }
    return options.header.orElse(false)
        ? names(belowTitle(sample))
        : IntStream.range(0, sample.width()).mapToObj(i -> "_c" + i).toList();
  }

  /** As in Spark, an empty name is made up, and a repeated one gets its position. */
  private static List<String> names(CsvRecord header) {
    int width = header.cells().size();
    while (width > 0 && requireNonNullElse(header.cell(width - 1), "").isBlank()) {
      width--;
    }
    List<String> given =
        IntStream.range(0, width)
            .mapToObj(i -> requireNonNullElse(header.cell(i), "").strip())
            .toList();
    Map<String, Long> counts =
        given.stream()
            .collect(groupingBy(name -> name.toLowerCase(Locale.ROOT), Collectors.counting()));
    return IntStream.range(0, width)
        .mapToObj(
            i -> {
              String name = given.get(i);
              return name.isEmpty()
                  ? "_c" + i
                  : counts.getOrDefault(name.toLowerCase(Locale.ROOT), 0L) > 1 ? name + i : name;
            })
        .toList();
  }

  /** The first record that is filled much as the data is; titles and group names are sparse. */
  private static CsvRecord belowTitle(CsvSample sample) {
    int widest =
        sample.records().stream()
            .filter(record -> record.cells().size() == sample.width())
            .limit(MAX_TITLE_RECORDS)
            .mapToInt(record -> record.filled().size())
            .max()
            .orElse(0);
    for (CsvRecord record :
        sample.records().subList(0, Math.min(sample.records().size(), MAX_TITLE_RECORDS))) {
      // The column of a data frame's index has no name.
      int filled = record.filled().size() + (record.cell(0) == null ? 1 : 0);
      if (filled >= widest || (filled > 2 && filled * 3 > widest * 2)) {
        return record;
      }
    }
    return sample.records().get(0);
  }

  /** For each column, the cell that names it, exactly or else loosely; -1 if none or several do. */
  private static List<Integer> positions(CsvRecord header, StructType columns) {
    List<String> names = names(header);
    List<String> bare = names.stream().map(FileSpelling::bareName).toList();
    return columns.names().stream()
        .map(
            name -> {
              String loose = FileSpelling.bareName(name);
              return names.contains(name)
                  ? names.indexOf(name)
                  : bare.indexOf(loose) == bare.lastIndexOf(loose) ? bare.indexOf(loose) : -1;
            })
        .toList();
  }
}
