package dev.millrace.internal.library;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.arithmetic.DatetimeMath;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Default;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.library.ZoneFunctions.Zones;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.time.Dates;
import dev.millrace.internal.time.Micros;
import dev.millrace.internal.time.Zone;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import java.time.Year;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Dates, timestamps and intervals from their fields. */
public final class DatetimeConstructors {
  private static final DataType SECONDS = new DecimalType(16, Micros.DIGITS);
  private static final int FIELDS = 6;

  private DatetimeConstructors() {}

  @SqlFunction(
      name = "make_date",
      summary = "The date of a year, a month and a day.",
      example = "make_date(2025, 3, 7)",
      result = "2025-03-07")
  @Sql("date")
  public static int makeDate(int year, int month, int day) {
    if (!isDate(year, month, day)) {
      throw outOfBounds(
          "date with year %d, month %d and day %d".formatted(year, month, day),
          "Check the order of the fields.");
    }
    return DatetimeMath.addDays(0, Dates.toDays(year, month, day));
  }

  @SqlFunction(
      name = "make_timestamp",
      aliases = "make_timestamp_ltz",
      summary =
          "The timestamp of a year, month, day, hour, minute and second, in the session's time zone or in the one named last.",
      example = "make_timestamp(2025, 3, 7, 21, 5, 1.25, 'Asia/Tokyo')",
      result = "2025-03-07 12:05:01.25")
  public static Expr makeTimestamp(Expressions sql, List<Expr> fields) {
    return zoned(sql, "make_timestamp", fields, false);
  }

  @SqlFunction(
      name = "try_make_timestamp",
      aliases = "try_make_timestamp_ltz",
      summary = "As make_timestamp, but NULL if a field is out of range.",
      example = "try_make_timestamp(2025, 13, 7, 21, 5, 1)",
      result = "NULL")
  public static Expr tryMakeTimestamp(Expressions sql, List<Expr> fields) {
    return zoned(sql, "try_make_timestamp", fields, true);
  }

  @SqlFunction(
      name = "make_timestamp_ntz",
      summary = "The TIMESTAMP_NTZ of a year, month, day, hour, minute and second.",
      example = "make_timestamp_ntz(2025, 3, 7, 21, 5, 1)",
      result = "2025-03-07 21:05:01")
  public static Expr makeTimestampNtz(Expressions sql, List<Expr> fields) {
    return local(sql, "make_timestamp_ntz", fields, false);
  }

  @SqlFunction(
      name = "try_make_timestamp_ntz",
      summary = "As make_timestamp_ntz, but NULL if a field is out of range.",
      example = "try_make_timestamp_ntz(2025, 3, 7, 24, 0, 0)",
      result = "NULL")
  public static Expr tryMakeTimestampNtz(Expressions sql, List<Expr> fields) {
    return local(sql, "try_make_timestamp_ntz", fields, true);
  }

  /** A leap second is the start of the next minute. */
  public static @Nullable Value wallClock(
      int year,
      int month,
      int day,
      int hour,
      int minute,
      Decimal second,
      boolean orNull,
      @Scratch Value out) {
    long micros = second.unscaledLong();
    if (isDate(year, month, day)
        && hour >= 0
        && hour < 24
        && minute >= 0
        && minute < 60
        && micros >= 0
        && micros <= Micros.PER_MINUTE) {
      long seconds =
          Dates.toDays(year, month, day) * Dates.SECONDS_PER_DAY
              + hour * 3600L
              + minute * 60L
              + micros / Micros.PER_SECOND;
      long local = Micros.of(seconds, micros % Micros.PER_SECOND);
      if (local == Micros.OUT_OF_RANGE) {
        throw DatetimeMath.outOfRange("a timestamp");
      }
      return out.setLong(local);
    }
    if (orNull) {
      return null;
    }
    String fix = "Use try_make_timestamp to get NULL for such rows.";
    if (micros / Micros.PER_SECOND == 60 && micros != Micros.PER_MINUTE) {
      throw new MillraceException(
          "INVALID_FRACTION_OF_SECOND", "Second 60 cannot have a fraction. " + fix);
    }
    throw outOfBounds(
        "timestamp %d-%02d-%02d %02d:%02d:%s"
            .formatted(year, month, day, hour, minute, second.toBigDecimal()),
        fix);
  }

  public static long inZone(long local, Bytes zone, @Scratch Zones zones) {
    return ZoneFunctions.convert(local, zones.named(zone), Zone.UTC);
  }

  @SqlFunction(
      name = "make_dt_interval",
      summary = "The interval of some days, hours, minutes and seconds, each 0 if left out.",
      example = "make_dt_interval(1, 26)",
      result = "INTERVAL '2 02:00:00' DAY TO SECOND")
  @Sql("day_time")
  public static long makeDayTime(
      @Default("0") int days,
      @Default("0") int hours,
      @Default("0") int minutes,
      @Sql("decimal(18,6)") @Default("0") Decimal seconds) {
    try {
      return Math.addExact(
          Math.multiplyExact((days * 24L + hours) * 60 + minutes, Micros.PER_MINUTE),
          seconds.unscaledLong());
    } catch (ArithmeticException e) {
      throw intervalOverflow(IntervalType.DAY_TIME);
    }
  }

  @SqlFunction(
      name = "make_ym_interval",
      summary = "The interval of some years and months, each 0 if left out.",
      example = "make_ym_interval(1, 14)",
      result = "INTERVAL '2-2' YEAR TO MONTH")
  @Sql("year_month")
  public static int makeYearMonth(@Default("0") int years, @Default("0") int months) {
    long total = years * 12L + months;
    if (total != (int) total) {
      throw intervalOverflow(IntervalType.YEAR_MONTH);
    }
    return (int) total;
  }

  private static Expr zoned(
      Expressions sql, String function, List<Expr> arguments, boolean orNull) {
    if (arguments.size() == FIELDS + 1) {
      return sql.invoke(
          function,
          DatetimeConstructors.class,
          "inZone",
          AtomicType.TIMESTAMP,
          local(sql, function, arguments.subList(0, FIELDS), orNull),
          sql.coerce(function, FIELDS, arguments.get(FIELDS), AtomicType.STRING));
    }
    return sql.cast(local(sql, function, arguments, orNull), AtomicType.TIMESTAMP);
  }

  private static Expr local(Expressions sql, String function, List<Expr> fields, boolean orNull) {
    if (fields.size() != FIELDS) {
      throw TypeErrors.wrongArgumentCount(
          function, function.endsWith("ntz") ? "6" : "6 or 7", fields.size());
    }
    List<Expr> arguments = new ArrayList<>();
    for (int i = 0; i < FIELDS; i++) {
      arguments.add(
          sql.coerce(function, i, fields.get(i), i == FIELDS - 1 ? SECONDS : AtomicType.INT));
    }
    arguments.add(Literal.of(orNull, AtomicType.BOOLEAN));
    return sql.invoke(
        function, DatetimeConstructors.class, "wallClock", AtomicType.TIMESTAMP_NTZ, arguments);
  }

  private static boolean isDate(int year, int month, int day) {
    return year >= Year.MIN_VALUE && year <= Year.MAX_VALUE && Dates.isValid(year, month, day);
  }

  private static MillraceException outOfBounds(String what, String fix) {
    return new MillraceException(
        "DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION",
        "There is no %s. %s".formatted(what, fix));
  }

  private static MillraceException intervalOverflow(IntervalType type) {
    return new MillraceException(
        "INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION",
        "The fields add up to more than %s holds. Check their units.".formatted(type.sql()));
  }
}
