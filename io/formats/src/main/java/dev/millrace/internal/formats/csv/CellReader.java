package dev.millrace.internal.formats.csv;

import static dev.millrace.internal.types.AtomicType.FLOAT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.decimal.Decimals;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.text.NumberParser;
import dev.millrace.internal.time.DatePatternParser;
import dev.millrace.internal.time.DateTimeParser;
import dev.millrace.internal.time.IntervalParser;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.Integrals;
import dev.millrace.internal.types.IntervalType;
import org.jspecify.annotations.Nullable;

/** Spark's rules for which text of a cell fits a type. One thread uses an instance. */
final class CellReader {
  /** Turns another spelling of a value into the one that Spark reads. */
  interface Respelling {
    Respelling NONE = (type, text) -> text;

    /** Null if the text is known to be no value of the type. */
    @Nullable String standard(DataType type, String text);
  }

  private final CsvOptions options;
  private final NumberParser numbers = new NumberParser();
  private final DateTimeParser times = new DateTimeParser();
  private final IntervalParser intervals = new IntervalParser();
  private final Decimal decimal = new Decimal();
  private final @Nullable DatePatternParser datePattern;
  private final @Nullable DatePatternParser timestampPattern;
  private final @Nullable DatePatternParser timestampNtzPattern;
  private final Respelling respelling;

  CellReader(CsvOptions options, Respelling respelling) {
    this.options = options;
    this.respelling = respelling;
    datePattern = compile(options.times.date());
    timestampPattern = compile(options.times.timestamp());
    timestampNtzPattern = compile(options.times.timestampNtz());
  }

  private static @Nullable DatePatternParser compile(@Nullable String pattern) {
    return pattern == null ? null : new DatePatternParser(pattern);
  }

  /** Sets the field, if the text fits its type. */
  boolean read(DataType type, String cell, RowWriter row, int index) {
    String text = options.times.pattern(type) != null ? cell : respelling.standard(type, cell);
    if (text == null) {
      return false;
    }
    byte[] bytes = text.getBytes(UTF_8);
    if (type instanceof DecimalType target) {
      return readDecimal(target, text, row, index);
    }
    if (type instanceof IntervalType interval) {
      return intervals.parse(bytes, 0, bytes.length, interval)
          && set(row, index, intervals.value());
    }
    return switch ((AtomicType) type) {
      case VOID -> true;
      case STRING, BINARY -> {
        row.setBytes(index, bytes, 0, bytes.length);
        yield true;
      }
      case BOOLEAN -> {
        boolean value = text.equalsIgnoreCase("true");
        if (!value && !text.equalsIgnoreCase("false")) {
          yield false;
        }
        row.setBoolean(index, value);
        yield true;
      }
      case TINYINT, SMALLINT, INT, BIGINT ->
          !isPadded(text)
              && numbers.parseLong(bytes, 0, bytes.length)
              && numbers.longValue() <= Integrals.max(type)
              && numbers.longValue() >= ~Integrals.max(type)
              && set(row, index, numbers.longValue());
      case FLOAT, DOUBLE -> readFloating(type, text, row, index);
      case DATE ->
          datePattern == null
              ? times.parseDate(bytes, 0, bytes.length) && set(row, index, times.days())
              : datePattern.parseDate(bytes, 0, bytes.length)
                  && set(row, index, datePattern.days());
      case TIMESTAMP ->
          timestampPattern == null
              ? times.parseTimestamp(bytes, 0, bytes.length, options.times.zone())
                  && set(row, index, times.micros())
              : timestampPattern.parseTimestamp(bytes, 0, bytes.length, options.times.zone())
                  && set(row, index, timestampPattern.micros());
      case TIMESTAMP_NTZ ->
          timestampNtzPattern == null
              ? times.parseTimestampNtz(bytes, 0, bytes.length)
                  && !times.hasZone()
                  && set(row, index, times.micros())
              : timestampNtzPattern.parseTimestampNtz(bytes, 0, bytes.length)
                  && set(row, index, timestampNtzPattern.micros());
    };
  }

  private boolean readFloating(DataType type, String text, RowWriter row, int index) {
    String number =
        text.equals(options.nan)
            ? "NaN"
            : text.equals(options.positiveInfinity)
                ? "Infinity"
                : text.equals(options.negativeInfinity) ? "-Infinity" : text;
    try {
      if (type == FLOAT) {
        row.setFloat(index, Float.parseFloat(number));
      } else {
        row.setDouble(index, Double.parseDouble(number));
      }
      return true;
    } catch (NumberFormatException notANumber) {
      return false;
    }
  }

  private boolean readDecimal(DecimalType type, String text, RowWriter row, int index) {
    boolean comma = respelling == Respelling.NONE && options.decimalMark.orElse('.') == ',';
    byte[] bytes =
        (comma ? text.replace(".", "").replace(',', '.') : text.replace(",", "")).getBytes(UTF_8);
    if (isPadded(text)
        || !numbers.parseDecimal(bytes, 0, bytes.length, decimal)
        || !Decimals.toType(decimal, type.precision(), type.scale(), decimal)) {
      return false;
    }
    row.setDecimal(index, decimal);
    return true;
  }

  private static boolean isPadded(String text) {
    return text.trim().length() != text.length();
  }

  private static boolean set(RowWriter row, int index, long value) {
    row.setLong(index, value);
    return true;
  }
}
