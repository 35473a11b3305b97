package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.text.NumberParser;
import dev.millrace.internal.time.DatePatternParser;
import dev.millrace.internal.time.DateTimeParser;
import dev.millrace.internal.time.IntervalParser;
import dev.millrace.internal.time.Micros;
import dev.millrace.internal.time.Zone;
import dev.millrace.internal.types.IntervalType;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** Spark's rules for which JSON values fit a date, a timestamp or an interval. */
final class TimeReader implements Conversion {
  private final JsonScanner scanner;
  private final Predicate<Bytes> parser;
  private final LongSupplier parsed;

  private TimeReader(JsonScanner scanner, Predicate<Bytes> parser, LongSupplier parsed) {
    this.scanner = scanner;
    this.parser = parser;
    this.parsed = parsed;
  }

  static Conversion interval(JsonScanner scanner, IntervalType type) {
    IntervalParser parser = new IntervalParser();
    return new TimeReader(
        scanner,
        text -> parser.parse(text.array(), text.offset(), text.end(), type),
        parser::value);
  }

  /** Without a pattern, a string that is no date but a whole number counts days since 1970. */
  static Conversion date(JsonScanner scanner, JsonOptions.TimeFormats formats) {
    if (formats.date() != null) {
      DatePatternParser pattern = new DatePatternParser(formats.date());
      return new TimeReader(
          scanner,
          text -> pattern.parseDate(text.array(), text.offset(), text.end()),
          pattern::days);
    }
    DateTimeParser dates = new DateTimeParser();
    NumberParser numbers = new NumberParser();
    Conversion standard =
        new TimeReader(
            scanner, text -> dates.parseDate(text.array(), text.offset(), text.end()), dates::days);
    Conversion days =
        new TimeReader(
            scanner,
            text ->
                numbers.parseLong(text.array(), text.offset(), text.end())
                    && numbers.longValue() == (int) numbers.longValue(),
            numbers::longValue);
    return (token, row, index) ->
        standard.convert(token, row, index) || days.convert(token, row, index);
  }

  /** A whole number counts seconds since 1970. */
  static Conversion timestamp(JsonScanner scanner, JsonOptions.TimeFormats formats) {
    Conversion fromText = timestampText(scanner, formats);
    return (token, row, index) -> {
      if (token != JsonToken.INTEGER || !scanner.fitsLong()) {
        return fromText.convert(token, row, index);
      }
      row.setLong(index, scanner.longValue() * Micros.PER_SECOND);
      return true;
    };
  }

  static Conversion timestampNtz(JsonScanner scanner, JsonOptions.TimeFormats formats) {
    if (formats.timestampNtz() != null) {
      DatePatternParser pattern = new DatePatternParser(formats.timestampNtz());
      return new TimeReader(
          scanner,
          text -> pattern.parseTimestampNtz(text.array(), text.offset(), text.end()),
          pattern::micros);
    }
    DateTimeParser parser = new DateTimeParser();
    return new TimeReader(
        scanner,
        text ->
            parser.parseTimestampNtz(text.array(), text.offset(), text.end()) && !parser.hasZone(),
        parser::micros);
  }

  private static Conversion timestampText(JsonScanner scanner, JsonOptions.TimeFormats formats) {
    Zone zone = formats.zone();
    if (formats.timestamp() != null) {
      DatePatternParser pattern = new DatePatternParser(formats.timestamp());
      return new TimeReader(
          scanner,
          text -> pattern.parseTimestamp(text.array(), text.offset(), text.end(), zone),
          pattern::micros);
    }
    DateTimeParser parser = new DateTimeParser();
    return new TimeReader(
        scanner,
        text -> parser.parseTimestamp(text.array(), text.offset(), text.end(), zone),
        parser::micros);
  }

  @Override
  public boolean convert(JsonToken token, RowWriter row, int index) {
    if (token != JsonToken.STRING || !parser.test(scanner.text())) {
      return false;
    }
    row.setLong(index, parsed.getAsLong());
    return true;
  }
}
