package dev.millrace.internal.library;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.function.ArgumentZone;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.time.Dates;
import dev.millrace.internal.time.Micros;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The fields of a date or a timestamp. */
public final class DateFields {
  private static final List<Bytes> DAY_NAMES = shortNames(DayOfWeek.values());
  private static final List<Bytes> MONTH_NAMES = shortNames(Month.values());
  private static final int THURSDAY = 4;

  private DateFields() {}

  @SqlFunction(
      name = "year",
      summary = "The year of a date.",
      example = "year(DATE '2025-03-07')",
      result = "2025")
  public static int year(@Sql("date") int date) {
    return Dates.yearOf(Dates.civil(date));
  }

  @SqlFunction(
      name = "quarter",
      summary = "The quarter of a date, from 1 to 4.",
      example = "quarter(DATE '2025-04-01')",
      result = "2")
  public static int quarter(@Sql("date") int date) {
    return (month(date) + 2) / 3;
  }

  @SqlFunction(
      name = "month",
      summary = "The month of a date, from 1 to 12.",
      example = "month(DATE '2025-03-07')",
      result = "3")
  public static int month(@Sql("date") int date) {
    return Dates.monthOf(Dates.civil(date));
  }

  @SqlFunction(
      name = "day",
      aliases = "dayofmonth",
      summary = "The day of the month.",
      example = "day(DATE '2025-03-07')",
      result = "7")
  public static int day(@Sql("date") int date) {
    return Dates.dayOf(Dates.civil(date));
  }

  @SqlFunction(
      name = "dayofyear",
      summary = "The day of the year, from 1.",
      example = "dayofyear(DATE '2025-02-01')",
      result = "32")
  public static int dayOfYear(@Sql("date") int date) {
    return Dates.dayOfYear(date);
  }

  @SqlFunction(
      name = "dayofweek",
      summary = "The day of the week, from 1 for Sunday to 7 for Saturday.",
      example = "dayofweek(DATE '2025-03-07')",
      result = "6")
  public static int dayOfWeek(@Sql("date") int date) {
    return Dates.dayOfWeek(date) % 7 + 1;
  }

  @SqlFunction(
      name = "weekday",
      summary = "The day of the week, from 0 for Monday to 6 for Sunday.",
      example = "weekday(DATE '2025-03-07')",
      result = "4")
  public static int weekday(@Sql("date") int date) {
    return Dates.dayOfWeek(date) - 1;
  }

  @SqlFunction(
      name = "weekofyear",
      summary =
          "The ISO 8601 week: weeks start on Monday, and week 1 holds the year's first Thursday.",
      example = "weekofyear(DATE '2027-01-01')",
      result = "53")
  public static int weekOfYear(@Sql("date") int date) {
    return (Dates.dayOfYear(thursdayOfWeek(date)) + 6) / 7;
  }

  /** The year that the ISO 8601 week belongs to. */
  public static int yearOfWeek(int date) {
    return year(thursdayOfWeek(date));
  }

  @SqlFunction(
      name = "dayname",
      summary = "The day of the week, in three letters of English.",
      example = "dayname(DATE '2025-03-07')",
      result = "Fri")
  public static Bytes dayName(@Sql("date") int date) {
    return DAY_NAMES.get(weekday(date));
  }

  @SqlFunction(
      name = "monthname",
      summary = "The month, in three letters of English.",
      example = "monthname(DATE '2025-03-07')",
      result = "Mar")
  public static Bytes monthName(@Sql("date") int date) {
    return MONTH_NAMES.get(month(date) - 1);
  }

  @SqlFunction(
      name = "hour",
      summary = "The hour of a timestamp, from 0 to 23.",
      example = "hour(TIMESTAMP '2025-03-07 21:05:01')",
      result = "21")
  public static int hour(@Sql("timestamp|timestamp_ntz") long micros, @Scratch ArgumentZone zone) {
    return (int) (timeOfDay(micros, zone) / Micros.PER_HOUR);
  }

  @SqlFunction(
      name = "minute",
      summary = "The minute of a timestamp.",
      example = "minute(TIMESTAMP '2025-03-07 21:05:01')",
      result = "5")
  public static int minute(
      @Sql("timestamp|timestamp_ntz") long micros, @Scratch ArgumentZone zone) {
    return (int) (timeOfDay(micros, zone) / Micros.PER_MINUTE % 60);
  }

  @SqlFunction(
      name = "second",
      summary = "The second of a timestamp, without its fraction.",
      example = "second(TIMESTAMP '2025-03-07 21:05:01.9')",
      result = "1")
  public static int second(
      @Sql("timestamp|timestamp_ntz") long micros, @Scratch ArgumentZone zone) {
    return (int) (timeOfDay(micros, zone) / Micros.PER_SECOND % 60);
  }

  public static Decimal secondWithFraction(
      long micros, @Scratch ArgumentZone zone, @Scratch Decimal out) {
    return out.set(timeOfDay(micros, zone) % Micros.PER_MINUTE, Micros.DIGITS);
  }

  private static long timeOfDay(long micros, ArgumentZone zone) {
    return Micros.timeOfDay(
        Micros.timeOfDay(micros) + zone.get().offsetAt(micros) * Micros.PER_SECOND);
  }

  private static int thursdayOfWeek(int date) {
    return date + THURSDAY - Dates.dayOfWeek(date);
  }

  private static List<Bytes> shortNames(Enum<?>[] constants) {
    return Stream.of(constants)
        .map(Enum::name)
        .map(name -> Bytes.utf8(name.charAt(0) + name.substring(1, 3).toLowerCase(Locale.ROOT)))
        .toList();
  }
}
