package dev.millrace.internal.library;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.Retype;
import dev.millrace.internal.function.Default;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Prepared;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.SessionZone;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.time.DatePattern;
import dev.millrace.internal.time.DatePatternParser;
import dev.millrace.internal.time.Micros;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.TypeCoercion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Dates and timestamps to and from text, by Spark's datetime patterns. */
public final class DatetimeText {
  private static final String DEFAULT_PATTERN = "yyyy-MM-dd HH:mm:ss";

  private DatetimeText() {}

  @SqlFunction(
      name = "date_format",
      summary = "A timestamp as text, by a datetime pattern.",
      example = "date_format(TIMESTAMP '2025-03-07 21:05:01', 'EEE d MMM, h:mm a')",
      result = "Fri 7 Mar, 9:05 PM")
  public static Bytes format(
      @Sql("timestamp") long micros,
      @Prepared DatePattern pattern,
      @Scratch SessionZone zone,
      @Scratch BytesBuilder out) {
    pattern.format(out, micros, zone.get());
    return out.view();
  }

  @SqlFunction(
      name = "from_unixtime",
      summary = "Seconds since 1970 as text, by a datetime pattern or as yyyy-MM-dd HH:mm:ss.",
      example = "from_unixtime(90)",
      result = "1970-01-01 00:01:30")
  public static Bytes fromUnixTime(
      long seconds,
      @Default(DEFAULT_PATTERN) @Prepared DatePattern pattern,
      @Scratch SessionZone zone,
      @Scratch BytesBuilder out) {
    return format(EpochFunctions.ofSeconds(seconds), pattern, zone, out);
  }

  @SqlFunction(
      name = "to_date",
      summary = "Reads a date by a datetime pattern or, without one, as CAST does.",
      example = "to_date('07.03.2025', 'dd.MM.yyyy')",
      result = "2025-03-07")
  public static Expr toDate(Expressions sql, List<Expr> arguments) {
    return read(sql, "to_date", arguments, AtomicType.DATE, false);
  }

  @SqlFunction(
      name = "try_to_date",
      summary = "As to_date, but NULL for text that does not match.",
      example = "try_to_date('soon')",
      result = "NULL")
  public static Expr tryToDate(Expressions sql, List<Expr> arguments) {
    return read(sql, "try_to_date", arguments, AtomicType.DATE, true);
  }

  @SqlFunction(
      name = "to_timestamp",
      aliases = "to_timestamp_ltz",
      summary = "Reads a timestamp by a datetime pattern or, without one, as CAST does.",
      example = "to_timestamp('07.03.2025 21:05 +01', 'dd.MM.yyyy HH:mm X')",
      result = "2025-03-07 20:05:00")
  public static Expr toTimestamp(Expressions sql, List<Expr> arguments) {
    return read(sql, "to_timestamp", arguments, AtomicType.TIMESTAMP, false);
  }

  @SqlFunction(
      name = "try_to_timestamp",
      summary = "As to_timestamp, but NULL for text that does not match.",
      example = "try_to_timestamp('25:00', 'HH:mm')",
      result = "NULL")
  public static Expr tryToTimestamp(Expressions sql, List<Expr> arguments) {
    return read(sql, "try_to_timestamp", arguments, AtomicType.TIMESTAMP, true);
  }

  @SqlFunction(
      name = "to_timestamp_ntz",
      summary = "As to_timestamp, but gives a TIMESTAMP_NTZ and ignores any zone in the text.",
      example = "to_timestamp_ntz('2025-03-07 21:05:00+01:00')",
      result = "2025-03-07 21:05:00")
  public static Expr toTimestampNtz(Expressions sql, List<Expr> arguments) {
    return read(sql, "to_timestamp_ntz", arguments, AtomicType.TIMESTAMP_NTZ, false);
  }

  @SqlFunction(
      name = "unix_timestamp",
      aliases = "to_unix_timestamp",
      summary =
          "Seconds since 1970 of a date, a timestamp, or text in a datetime pattern (by default yyyy-MM-dd HH:mm:ss). Without arguments, of the present.",
      example = "unix_timestamp('1970-01-02', 'yyyy-MM-dd')",
      result = "86400")
  public static Expr unixTimestamp(
      Expressions sql, Expr value, @Sql("string") @Default(DEFAULT_PATTERN) Expr pattern) {
    if (!TypeCoercion.isDatetime(value.type())
        && value.type() != AtomicType.STRING
        && value.type() != AtomicType.VOID) {
      throw TypeErrors.unexpectedInput("unix_timestamp", 0, "STRING, DATE or TIMESTAMP", value);
    }
    return sql.invoke(
        "unix_timestamp",
        DatetimeText.class,
        "wholeSeconds",
        AtomicType.BIGINT,
        byPattern(sql, "unix_timestamp", value, pattern, AtomicType.TIMESTAMP, false));
  }

  /** Toward zero, unlike unix_seconds. */
  public static long wholeSeconds(long micros) {
    return micros / Micros.PER_SECOND;
  }

  /** A parser that remembers its pattern, for errors. */
  public static final class Reader {
    private final String pattern;
    private final DatePatternParser parser;

    public Reader(String pattern) {
      this.pattern = pattern;
      parser = new DatePatternParser(pattern);
    }
  }

  public static @Nullable Value parse(
      Bytes text,
      @Prepared Reader reader,
      boolean orNull,
      CallSite site,
      @Scratch SessionZone zone,
      @Scratch Value out) {
    DatePatternParser parser = reader.parser;
    if (site.type() == AtomicType.TIMESTAMP_NTZ
        ? parser.parseIgnoringZone(text.array(), text.offset(), text.end())
        : parser.parseTimestamp(text.array(), text.offset(), text.end(), zone.get())) {
      return out.setLong(parser.micros());
    }
    if (orNull) {
      return null;
    }
    throw new MillraceException(
        "CANNOT_PARSE_TIMESTAMP",
        "'%s' is not a valid time in the pattern '%s'. Correct the pattern, or use try_to_timestamp to get NULL for such rows."
            .formatted(text, reader.pattern));
  }

  private static Expr read(
      Expressions sql, String function, List<Expr> arguments, AtomicType type, boolean orNull) {
    if (arguments.isEmpty() || arguments.size() > 2) {
      throw TypeErrors.wrongArgumentCount(function, "1 or 2", arguments.size());
    }
    Expr value = arguments.get(0);
    boolean isSeconds =
        type == AtomicType.TIMESTAMP
            && arguments.size() == 1
            && TypeCoercion.isNumeric(value.type());
    if (!isSeconds && !TypeCoercion.isDatetime(value.type())) {
      value = sql.coerce(function, 0, value, AtomicType.STRING);
    }
    if (arguments.size() == 2) {
      Expr pattern = sql.coerce(function, 1, arguments.get(1), AtomicType.STRING);
      value =
          byPattern(
              sql,
              function,
              value,
              pattern,
              type == AtomicType.DATE ? AtomicType.TIMESTAMP : type,
              orNull);
    }
    return orNull ? sql.tryCast(value, type) : sql.cast(value, type);
  }

  /** As in Spark, either kind of timestamp keeps its microseconds as the other. */
  private static Expr byPattern(
      Expressions sql, String function, Expr value, Expr pattern, AtomicType type, boolean orNull) {
    if (value.type() == AtomicType.STRING) {
      return sql.invoke(
          function,
          DatetimeText.class,
          "parse",
          type,
          value,
          pattern,
          Literal.of(orNull, AtomicType.BOOLEAN));
    }
    return Retype.of(
        value.type() == AtomicType.DATE ? sql.cast(value, AtomicType.TIMESTAMP) : value, type);
  }
}
