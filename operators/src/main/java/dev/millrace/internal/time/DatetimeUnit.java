package dev.millrace.internal.time;

import static java.util.stream.Collectors.joining;

import dev.millrace.errors.MillraceException;
import java.util.stream.Stream;

/** The units of timestampadd and timestampdiff. Days and longer units are those on the wall. */
public enum DatetimeUnit {
  MICROSECOND(1, 0),
  MILLISECOND(Micros.PER_MILLI, 0),
  SECOND(Micros.PER_SECOND, 0),
  MINUTE(Micros.PER_MINUTE, 0),
  HOUR(Micros.PER_HOUR, 0),
  DAY(Micros.PER_DAY, 0),
  DAYOFYEAR(Micros.PER_DAY, 0),
  WEEK(7 * Micros.PER_DAY, 0),
  MONTH(0, 1),
  QUARTER(0, 3),
  YEAR(0, 12);

  private final long micros;
  private final int months;

  DatetimeUnit(long micros, int months) {
    this.micros = micros;
    this.months = months;
  }

  /** The unit of a name in any letter case. */
  public static DatetimeUnit of(String name) {
    return Stream.of(values())
        .filter(unit -> unit.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new MillraceException(
                    "INVALID_PARAMETER_VALUE.DATETIME_UNIT",
                    "`%s` is not a unit of time. Use one of %s."
                        .formatted(
                            name,
                            Stream.of(values()).map(DatetimeUnit::name).collect(joining(", ")))));
  }

  /** Throws {@link ArithmeticException} if no timestamp holds the result. */
  public long add(long timestamp, long count, Zone zone) {
    if (months > 0) {
      int total = Math.toIntExact(Math.multiplyExact(count, months));
      return zone.plusMonths(timestamp, total);
    }
    long length = Math.multiplyExact(count, micros);
    return micros < Micros.PER_DAY
        ? Math.addExact(timestamp, length)
        : zone.plusDayTime(timestamp, length);
  }

  /**
   * Whole units from one wall-clock reading to another. Throws {@link ArithmeticException} past a
   * long.
   */
  public long between(long start, long end) {
    if (months == 0) {
      return Math.subtractExact(end, start) / micros;
    }
    // The last day counts only once it has reached the first one's time of day.
    int direction = Long.compare(end, start);
    int lastDate = Micros.date(end);
    if (Long.compare(Micros.timeOfDay(start), Micros.timeOfDay(end)) == direction) {
      lastDate -= direction;
    }
    return (ordinal(lastDate) - ordinal(Micros.date(start))) / 32 / months;
  }

  /** Counts days as if every month had 32. */
  private static long ordinal(int date) {
    long civil = Dates.civil(date);
    return (Dates.yearOf(civil) * 12L + Dates.monthOf(civil)) * 32 + Dates.dayOf(civil);
  }
}
