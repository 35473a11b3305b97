package dev.millrace.internal.time;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.text.NumberPrinter;

/** Appends dates and timestamps in their standard forms. */
public final class DateTimePrinter {
  private DateTimePrinter() {}

  /** {@code yyyy-MM-dd}; a year past 9999 has a plus sign. */
  public static void appendDate(BytesBuilder out, int days) {
    long civil = Dates.civil(days);
    int year = Dates.yearOf(civil);
    if (year > 9999) {
      out.append('+');
    }
    NumberPrinter.appendPadded(out, year, 4);
    NumberPrinter.appendDigits(out.append('-'), Dates.monthOf(civil), 2);
    NumberPrinter.appendDigits(out.append('-'), Dates.dayOf(civil), 2);
  }

  /** As CAST prints it: {@code 2025-03-07 09:05:01.25}. For a TIMESTAMP_NTZ the zone is UTC. */
  public static void appendTimestamp(BytesBuilder out, long micros, Zone zone) {
    appendToSecond(out, micros, zone.offsetAt(micros), ' ');
    appendFraction(out, Math.floorMod(micros, Micros.PER_SECOND));
  }

  /**
   * As JSON and CSV hold it: {@code 2025-03-07T09:05:01.250Z}, or with an offset such as {@code
   * +01:00}.
   */
  public static void appendIsoTimestamp(BytesBuilder out, long micros, Zone zone) {
    int offset = zone.offsetAt(micros);
    appendToMilli(out, micros, offset);
    OffsetStyle.ISO.append(out, offset);
  }

  /** As JSON and CSV hold it: {@code 2025-03-07T09:05:01.250}. */
  public static void appendIsoTimestampNtz(BytesBuilder out, long localMicros) {
    appendToMilli(out, localMicros, 0);
  }

  /**
   * A point and the fraction of a second without its trailing zeros; nothing for a whole second.
   */
  static void appendFraction(BytesBuilder out, long microOfSecond) {
    if (microOfSecond == 0) {
      return;
    }
    long digits = microOfSecond;
    int count = 6;
    for (; digits % 10 == 0; digits /= 10) {
      count--;
    }
    NumberPrinter.appendDigits(out.append('.'), digits, count);
  }

  private static void appendToMilli(BytesBuilder out, long micros, int offset) {
    appendToSecond(out, micros, offset, 'T');
    NumberPrinter.appendDigits(
        out.append('.'), Math.floorMod(micros, Micros.PER_SECOND) / Micros.PER_MILLI, 3);
  }

  private static void appendToSecond(BytesBuilder out, long micros, int offset, char separator) {
    long seconds = Math.floorDiv(micros, Micros.PER_SECOND) + offset;
    int secondOfDay = Math.floorMod(seconds, Dates.SECONDS_PER_DAY);
    appendDate(out, (int) Math.floorDiv(seconds, Dates.SECONDS_PER_DAY));
    NumberPrinter.appendDigits(out.append(separator), secondOfDay / 3600, 2);
    NumberPrinter.appendDigits(out.append(':'), secondOfDay / 60 % 60, 2);
    NumberPrinter.appendDigits(out.append(':'), secondOfDay % 60, 2);
  }
}
