package dev.millrace.internal.time;

/** The proleptic Gregorian calendar on days since 1970. Months and days count from 1. */
public final class Dates {
  public static final int SECONDS_PER_DAY = 86_400;
  private static final int DAYS_PER_ERA = 146_097; // 400 years.

  /** Days from 0000-03-01 to 1970. Years that start in March end with their leap day. */
  private static final int EPOCH_SHIFT = 719_468;

  private Dates() {}

  public static boolean isLeapYear(long year) {
    return (year & 3) == 0 && (year % 100 != 0 || year % 400 == 0);
  }

  public static int lengthOfMonth(long year, int month) {
    if (month == 2) {
      return isLeapYear(year) ? 29 : 28;
    }
    return 30 + ((month + (month >> 3)) & 1);
  }

  public static boolean isValid(long year, int month, int day) {
    return month >= 1 && month <= 12 && day >= 1 && day <= lengthOfMonth(year, month);
  }

  /** The days since 1970 of a valid date; far years give more than a DATE holds. */
  public static long toDays(long year, int month, int day) {
    long marchYear = month <= 2 ? year - 1 : year;
    int yearOfEra = Math.floorMod(marchYear, 400);
    int dayOfYear = (153 * (month <= 2 ? month + 9 : month - 3) + 2) / 5 + day - 1;
    int dayOfEra = yearOfEra * 365 + yearOfEra / 4 - yearOfEra / 100 + dayOfYear;
    return Math.floorDiv(marchYear, 400) * DAYS_PER_ERA + dayOfEra - EPOCH_SHIFT;
  }

  /**
   * Year, month and day in one number, to be read by {@link #yearOf}, {@link #monthOf} and {@link
   * #dayOf}.
   */
  public static long civil(int days) {
    long shifted = (long) days + EPOCH_SHIFT;
    long era = Math.floorDiv(shifted, DAYS_PER_ERA);
    int dayOfEra = (int) (shifted - era * DAYS_PER_ERA);
    int yearOfEra = (dayOfEra - dayOfEra / 1460 + dayOfEra / 36_524 - dayOfEra / 146_096) / 365;
    int dayOfYear = dayOfEra - (365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100);
    int marchMonth = (5 * dayOfYear + 2) / 153;
    int day = dayOfYear - (153 * marchMonth + 2) / 5 + 1;
    int month = marchMonth < 10 ? marchMonth + 3 : marchMonth - 9;
    long year = era * 400 + yearOfEra + (month <= 2 ? 1 : 0);
    return year << 16 | month << 8 | day;
  }

  public static int yearOf(long civil) {
    return (int) (civil >> 16);
  }

  public static int monthOf(long civil) {
    return (int) civil >> 8 & 0xFF;
  }

  public static int dayOf(long civil) {
    return (int) civil & 0xFF;
  }

  /** From 1 for Monday to 7 for Sunday. */
  public static int dayOfWeek(int days) {
    return Math.floorMod(days + 3L, 7) + 1;
  }

  public static int dayOfYear(int days) {
    return (int) (days - toDays(yearOf(civil(days)), 1, 1)) + 1;
  }

  /**
   * The same day of a later or earlier month, or that month's last day; it may be more than a DATE
   * holds.
   */
  public static long plusMonths(int days, long months) {
    long civil = civil(days);
    long total = yearOf(civil) * 12L + monthOf(civil) - 1 + months;
    long year = Math.floorDiv(total, 12);
    int month = Math.floorMod(total, 12) + 1;
    return toDays(year, month, Math.min(dayOf(civil), lengthOfMonth(year, month)));
  }
}
