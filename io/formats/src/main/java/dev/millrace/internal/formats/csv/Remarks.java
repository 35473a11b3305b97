package dev.millrace.internal.formats.csv;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.internal.io.spelling.FileSpelling;
import dev.millrace.internal.types.DecimalType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells the rows that a spreadsheet's author adds around the data: units and totals. */
final class Remarks {
  private static final Pattern TOTAL = Pattern.compile("(?i)(?:grand )?(?:totals?|sum):?");
  private static final int LONGEST_UNIT = 12;
  private static final DecimalType NUMBER = new DecimalType(DecimalType.MAX_PRECISION, 0);

  private final FileSpelling spelling;
  private final Map<Integer, BigDecimal> sums = new HashMap<>();
  private @Nullable CsvRecord last;
  private long summed;

  Remarks(FileSpelling spelling) {
    this.spelling = spelling;
  }

  /** Whether the record has nothing but short words, each above a number, and no first cell. */
  boolean isUnits(CsvRecord record, CsvRecord below) {
    return record.cell(0) == null
        && IntStream.range(0, record.cells().size())
            .allMatch(
                i -> {
                  String cell = record.cell(i);
                  return cell == null
                      || (cell.length() <= LONGEST_UNIT
                          && cell.chars().noneMatch(Character::isDigit)
                          && number(below.cell(i)) != null);
                });
  }

  static boolean isLabelledTotal(CsvRecord record) {
    String first = record.cell(0);
    return first != null && TOTAL.matcher(first).matches();
  }

  /** Takes in the file's next record of data. */
  void add(CsvRecord record) {
    for (int i = 0; last != null && i < last.cells().size(); i++) {
      sums.merge(i, requireNonNullElse(number(last.cell(i)), BigDecimal.ZERO), BigDecimal::add);
    }
    summed += last == null ? 0 : 1;
    last = record;
  }

  /** The last record's line if it holds the sum of a column, so that it is no shop named Total. */
  long totalLine() {
    CsvRecord total = last;
    return total != null
            && summed > 1
            && sums.entrySet().stream()
                .anyMatch(
                    sum -> {
                      BigDecimal claimed = number(total.cell(sum.getKey()));
                      return claimed != null
                          && claimed.signum() != 0
                          && claimed.compareTo(
                                  sum.getValue().setScale(claimed.scale(), RoundingMode.HALF_UP))
                              == 0;
                    })
        ? total.line()
        : 0;
  }

  private @Nullable BigDecimal number(@Nullable String cell) {
    String standard = cell == null ? null : spelling.standard(NUMBER, cell);
    return standard != null && standard.matches("-?\\d{1,40}(?:\\.\\d{1,40})?")
        ? new BigDecimal(standard)
        : null;
  }
}
