package dev.millrace.internal.arithmetic;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.function.ArgumentZone;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.time.Dates;
import dev.millrace.internal.time.Micros;
import dev.millrace.internal.types.Integrals;

/** Moves dates and timestamps, and measures between them. Days and months are those on the wall. */
public final class DatetimeMath {
  private DatetimeMath() {}

  public static int addDays(int date, long days) {
    return toDate(date + days);
  }

  public static int subtractDays(int date, long days) {
    return addDays(date, -days);
  }

  public static int addMonthsOfDate(int date, long months) {
    return toDate(Dates.plusMonths(date, months));
  }

  public static int subtractMonthsOfDate(int date, long months) {
    return addMonthsOfDate(date, -months);
  }

  public static long addMonths(long micros, long months, @Scratch ArgumentZone zone) {
    try {
      return zone.get().plusMonths(micros, months);
    } catch (ArithmeticException e) {
      throw outOfRange("a timestamp");
    }
  }

  public static long subtractMonths(long micros, long months, @Scratch ArgumentZone zone) {
    return addMonths(micros, -months, zone);
  }

  public static long addDayTime(long micros, long interval, @Scratch ArgumentZone zone) {
    try {
      return zone.get().plusDayTime(micros, interval);
    } catch (ArithmeticException e) {
      throw outOfRange("a timestamp");
    }
  }

  public static long subtractDayTime(long micros, long interval, @Scratch ArgumentZone zone) {
    if (interval == Long.MIN_VALUE) {
      throw outOfRange("an interval");
    }
    return addDayTime(micros, -interval, zone);
  }

  public static long subtractDates(long end, long start) {
    if (Integrals.productOverflows(end - start, Micros.PER_DAY)) {
      throw outOfRange("an interval");
    }
    return (end - start) * Micros.PER_DAY;
  }

  public static long subtractTimestamps(long end, long start, @Scratch ArgumentZone zone) {
    try {
      return Math.subtractExact(zone.get().toLocal(end), zone.get().toLocal(start));
    } catch (ArithmeticException e) {
      throw outOfRange("an interval");
    }
  }

  private static int toDate(long days) {
    if (days != (int) days) {
      throw new MillraceException(
          "ARITHMETIC_OVERFLOW",
          "The result is out of the range of a date. Check the unit of the amount that is added.");
    }
    return (int) days;
  }

  /** The error for a result that "a timestamp" or "an interval" cannot hold. */
  public static MillraceException outOfRange(String kind) {
    return new MillraceException(
        "DATETIME_OVERFLOW",
        "The result is out of the range of %s, about 292,000 years either way. Check the units of the operands."
            .formatted(kind));
  }
}
