package dev.millrace.internal.formats.csv;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts one record into cells. An empty cell, and one that spells {@code nullValue}, is null. */
final class CellSplitter {
  /** Spark's limit. */
  static final int MAX_CELLS = 20_480;

  private final CsvParser parser;
  private final String nullValue;

  /**
   * @param trimByDefault whether blanks around a cell are dropped when no option says
   */
  CellSplitter(CsvOptions options, Dialect dialect, boolean trimByDefault) {
    CsvParserSettings settings = new CsvParserSettings();
    settings.setFormat(options.format(dialect));
    // A line break inside the record is text, so the parser is given a line end that text never
    // has.
    settings.getFormat().setLineSeparator("\uFFFE");
    settings.getFormat().setNormalizedNewline('\uFFFE');
    settings.setCommentProcessingEnabled(options.comment != Dialect.NONE);
    settings.setIgnoreLeadingWhitespaces(options.trimLeading.orElse(trimByDefault));
    settings.setIgnoreTrailingWhitespaces(options.trimTrailing.orElse(trimByDefault));
    settings.setEmptyValue(options.emptyValue.orElse(""));
    settings.setUnescapedQuoteHandling(options.strayQuotes);
    settings.setReadInputOnSeparateThread(false);
    settings.setInputBufferSize(1 << 10);
    settings.setMaxColumns(MAX_CELLS);
    settings.setMaxCharsPerColumn(-1);
    parser = new CsvParser(settings);
    nullValue = options.nullValue;
  }

  /** No cells for a comment, or for a record that cannot be cut. */
  List<@Nullable String> split(String record) {
    @Nullable String[] cells;
    try {
      cells = parser.parseLine(record);
    } catch (TextParsingException tooWideOrStrayQuote) {
      return List.of();
    }
    if (cells == null) {
      return List.of();
    }
    for (int i = 0; i < cells.length; i++) {
      if (nullValue.equals(cells[i])) {
        cells[i] = null;
      }
    }
    return Arrays.asList(cells);
  }
}
