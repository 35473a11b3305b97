package dev.millrace.internal.time;

import java.util.Locale;

/** The units that dates and timestamps are cut down to. */
public enum Truncation {
  MICROSECOND(1),
  MILLISECOND(Micros.PER_MILLI),
  SECOND(Micros.PER_SECOND),
  MINUTE(Micros.PER_MINUTE),
  HOUR(Micros.PER_HOUR),
  DAY(Micros.PER_DAY),
  WEEK(0),
  MONTH(0),
  QUARTER(0),
  YEAR(0),
  /** Any other word, for which the answer is NULL. */
  UNKNOWN(0);

  /** Zero for a unit that the calendar defines. */
  private final long length;

  Truncation(long length) {
    this.length = length;
  }

  /** The unit of a name in any letter case. */
  public static Truncation of(String name) {
    return switch (name.toUpperCase(Locale.ROOT)) {
      case "MICROSECOND" -> MICROSECOND;
      case "MILLISECOND" -> MILLISECOND;
      case "SECOND" -> SECOND;
      case "MINUTE" -> MINUTE;
      case "HOUR" -> HOUR;
      case "DAY", "DD" -> DAY;
      case "WEEK" -> WEEK;
      case "MONTH", "MON", "MM" -> MONTH;
      case "QUARTER" -> QUARTER;
      case "YEAR", "YYYY", "YY" -> YEAR;
      default -> UNKNOWN;
    };
  }

  public boolean appliesToDates() {
    return length == 0 && this != UNKNOWN;
  }

  /** The first day of the week, month, quarter or year. */
  public int ofDate(int date) {
    long civil = Dates.civil(date);
    return switch (this) {
      case WEEK -> date - Dates.dayOfWeek(date) + 1;
      case MONTH -> date - Dates.dayOf(civil) + 1;
      case QUARTER ->
          (int) Dates.toDays(Dates.yearOf(civil), (Dates.monthOf(civil) - 1) / 3 * 3 + 1, 1);
      case YEAR -> (int) Dates.toDays(Dates.yearOf(civil), 1, 1);
      default -> date;
    };
  }

  /** Throws {@link ArithmeticException} if the start of the unit is before the first timestamp. */
  public long ofTimestamp(long micros, Zone zone) {
    if (length == 0) {
      return zone.startOfDay(ofDate(zone.dateAt(micros)));
    }
    // Offsets are whole seconds, so only longer units depend on the zone.
    return length <= Micros.PER_SECOND
        ? floor(micros)
        : zone.toInstant(floor(zone.toLocal(micros)), micros);
  }

  private long floor(long micros) {
    return Math.subtractExact(micros, Math.floorMod(micros, length));
  }
}
