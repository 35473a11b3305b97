package dev.millrace.internal.library;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.arithmetic.DatetimeMath;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.ArgumentZone;
import dev.millrace.internal.function.Default;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Prepared;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.SessionZone;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.time.Dates;
import dev.millrace.internal.time.DatetimeUnit;
import dev.millrace.internal.time.Micros;
import dev.millrace.internal.time.Truncation;
import dev.millrace.internal.time.Zone;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.TypeCoercion;
import java.time.DayOfWeek;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Functions that move, truncate and measure between dates and timestamps. */
public final class DateArithmetic {
  /** months_between counts every month as this long. */
  private static final double SECONDS_PER_MONTH = 31.0 * Dates.SECONDS_PER_DAY;

  private DateArithmetic() {}

  /** A day of the week, from 1 for Monday, read from two, three or all letters of its name. */
  public record Weekday(int number) {
    public static Weekday of(String name) {
      String upperCase = name.toUpperCase(Locale.ROOT);
      for (DayOfWeek day : DayOfWeek.values()) {
        if (day.name().equals(upperCase)
            || ((name.length() == 2 || name.length() == 3) && day.name().startsWith(upperCase))) {
          return new Weekday(day.getValue());
        }
      }
      throw new MillraceException(
          "ILLEGAL_DAY_OF_WEEK",
          "'%s' is not a day of the week. Write it as 'Mo', 'Mon' or 'Monday'.".formatted(name));
    }
  }

  @SqlFunction(
      name = "date_add",
      aliases = "dateadd",
      summary = "The date some days later. With a unit first, the same as timestampadd.",
      example = "date_add(DATE '2025-02-27', 3)",
      result = "2025-03-02")
  public static Expr dateAdd(Expressions sql, @Sql("date") Expr date, Expr days) {
    return sql.call("+", date, dayCount(sql, "date_add", days));
  }

  @SqlFunction(
      name = "date_sub",
      summary = "The date some days earlier.",
      example = "date_sub(DATE '2025-03-02', 3)",
      result = "2025-02-27")
  public static Expr dateSub(Expressions sql, @Sql("date") Expr date, Expr days) {
    return sql.call("-", date, dayCount(sql, "date_sub", days));
  }

  @SqlFunction(
      name = "datediff",
      aliases = "date_diff",
      summary =
          "Days from the second date to the first. With a unit first, the same as timestampdiff.",
      example = "datediff(DATE '2025-03-02', DATE '2025-02-27')",
      result = "3")
  public static int dateDiff(@Sql("date") int end, @Sql("date") int start) {
    return end - start;
  }

  @SqlFunction(
      name = "add_months",
      summary = "The same day some months later, or that month's last day.",
      example = "add_months(DATE '2025-03-31', 1)",
      result = "2025-04-30")
  @Sql("date")
  public static int addMonths(@Sql("date") int date, int months) {
    return DatetimeMath.addMonthsOfDate(date, months);
  }

  @SqlFunction(
      name = "last_day",
      summary = "The last day of the date's month.",
      example = "last_day(DATE '2024-02-10')",
      result = "2024-02-29")
  @Sql("date")
  public static int lastDay(@Sql("date") int date) {
    return DatetimeMath.addDays(date, daysLeftInMonth(Dates.civil(date)));
  }

  @SqlFunction(
      name = "next_day",
      summary = "The first later date that falls on the named day of the week.",
      example = "next_day(DATE '2025-03-07', 'Tue')",
      result = "2025-03-11")
  @Sql("date")
  public static int nextDay(@Sql("date") int date, @Prepared Weekday day) {
    return DatetimeMath.addDays(
        date, 1L + Math.floorMod(day.number() - Dates.dayOfWeek(date) - 1, 7));
  }

  @SqlFunction(
      name = "months_between",
      summary =
          "Months from the second timestamp to the first: whole if both are the same or the last day of a month, else in months of 31 days, rounded to 8 digits unless the third argument is false.",
      example = "months_between(DATE '2025-03-16', DATE '2025-01-01')",
      result = "2.48387097")
  public static double monthsBetween(
      @Sql("timestamp") long end,
      @Sql("timestamp") long start,
      @Default("true") boolean round,
      @Scratch SessionZone zone) {
    long last = Dates.civil(zone.get().dateAt(end));
    long first = Dates.civil(zone.get().dateAt(start));
    int months =
        (Dates.yearOf(last) - Dates.yearOf(first)) * 12
            + Dates.monthOf(last)
            - Dates.monthOf(first);
    long days = (long) Dates.dayOf(last) - Dates.dayOf(first);
    if (days == 0 || (daysLeftInMonth(last) == 0 && daysLeftInMonth(first) == 0)) {
      return months;
    }
    long seconds =
        days * Dates.SECONDS_PER_DAY
            + secondsIntoDay(end, zone.get())
            - secondsIntoDay(start, zone.get());
    double exact = months + (double) seconds / SECONDS_PER_MONTH;
    return round ? (double) Math.round(exact * 1e8) / 1e8 : exact;
  }

  @SqlFunction(
      name = "trunc",
      summary =
          "The first day of the date's 'year', 'quarter', 'month' or 'week'; NULL for any other unit.",
      example = "trunc(DATE '2025-05-07', 'quarter')",
      result = "2025-04-01")
  @Sql("date")
  public static @Nullable Value truncateDate(
      @Sql("date") int date, @Prepared Truncation unit, @Scratch Value out) {
    return unit.appliesToDates() ? out.setInt(unit.ofDate(date)) : null;
  }

  @SqlFunction(
      name = "date_trunc",
      summary =
          "The start of the timestamp's unit, from 'year' down to 'microsecond'; NULL for an unknown unit.",
      example = "date_trunc('hour', TIMESTAMP '2025-03-07 21:05:01')",
      result = "2025-03-07 21:00:00")
  @Sql("timestamp")
  public static @Nullable Value truncateTimestamp(
      @Prepared Truncation unit,
      @Sql("timestamp") long micros,
      @Scratch SessionZone zone,
      @Scratch Value out) {
    try {
      return unit == Truncation.UNKNOWN ? null : out.setLong(unit.ofTimestamp(micros, zone.get()));
    } catch (ArithmeticException e) {
      throw DatetimeMath.outOfRange("a timestamp");
    }
  }

  @SqlFunction(
      name = "timestampadd",
      summary =
          "The timestamp some units later. The unit, from YEAR down to MICROSECOND, has no quotes.",
      example = "timestampadd(HOUR, 5, TIMESTAMP '2025-03-07 21:00:00')",
      result = "2025-03-08 02:00:00")
  public static Expr timestampAdd(
      Expressions sql,
      @Sql("string") Expr unit,
      @Sql("bigint") Expr count,
      @Sql("timestamp|timestamp_ntz") Expr timestamp) {
    return sql.invoke(
        "timestampadd", DateArithmetic.class, "addUnits", timestamp.type(), timestamp, count, unit);
  }

  public static long addUnits(
      long micros, long count, @Prepared DatetimeUnit unit, @Scratch ArgumentZone zone) {
    try {
      return unit.add(micros, count, zone.get());
    } catch (ArithmeticException e) {
      throw DatetimeMath.outOfRange("a timestamp");
    }
  }

  @SqlFunction(
      name = "timestampdiff",
      aliases = "timediff",
      summary =
          "Whole units on the wall clock from the first timestamp to the second. The unit has no quotes.",
      example = "timestampdiff(MONTH, DATE '2025-01-15', DATE '2025-03-14')",
      result = "1")
  public static long timestampDiff(
      @Prepared DatetimeUnit unit,
      @Sql("timestamp") long start,
      @Sql("timestamp") long end,
      @Scratch SessionZone zone) {
    try {
      return unit.between(zone.get().toLocal(start), zone.get().toLocal(end));
    } catch (ArithmeticException e) {
      throw DatetimeMath.outOfRange("an interval");
    }
  }

  /** Unlike other INT parameters, this one takes no wider number. */
  private static Expr dayCount(Expressions sql, String function, Expr days) {
    DataType type = days.type();
    if (type == AtomicType.BIGINT
        || !(TypeCoercion.isIntegral(type)
            || type == AtomicType.STRING
            || type == AtomicType.VOID)) {
      throw TypeErrors.unexpectedInput(function, 1, "INT, SMALLINT or TINYINT", days);
    }
    return sql.cast(days, AtomicType.INT);
  }

  private static int daysLeftInMonth(long civil) {
    return Dates.lengthOfMonth(Dates.yearOf(civil), Dates.monthOf(civil)) - Dates.dayOf(civil);
  }

  private static long secondsIntoDay(long micros, Zone zone) {
    long midnight = (long) zone.dateAt(micros) * Dates.SECONDS_PER_DAY;
    return Math.floorDiv(micros, Micros.PER_SECOND) - (midnight - zone.offsetAtLocal(midnight));
  }
}
