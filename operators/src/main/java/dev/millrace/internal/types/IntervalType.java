package dev.millrace.internal.types;

import java.util.Locale;

/** An ANSI interval: either months (YEAR to MONTH) or microseconds (DAY to SECOND). */
public record IntervalType(Unit start, Unit end) implements DataType {
  public static final IntervalType YEAR_MONTH = new IntervalType(Unit.YEAR, Unit.MONTH);
  public static final IntervalType DAY_TIME = new IntervalType(Unit.DAY, Unit.SECOND);

  /** From the largest to the smallest. */
  public enum Unit {
    YEAR,
    MONTH,
    DAY,
    HOUR,
    MINUTE,
    SECOND
  }

  public boolean isYearMonth() {
    return start == Unit.YEAR || start == Unit.MONTH;
  }

  @Override
  public String simpleString() {
    return ("interval " + start + (start == end ? "" : " to " + end)).toLowerCase(Locale.ROOT);
  }

  @Override
  public Carrier carrier() {
    return isYearMonth() ? Carrier.INT : Carrier.LONG;
  }
}
