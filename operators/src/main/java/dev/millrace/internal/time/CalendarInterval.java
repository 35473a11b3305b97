package dev.millrace.internal.time;

import dev.millrace.internal.bytes.Bytes;

/**
 * Reads text such as {@code 1 month 2 days 3.5 seconds} without allocating, and adds it to a time.
 * Months and days count on the wall, and the rest as elapsed time. One thread uses an instance.
 */
public final class CalendarInterval {
  private static final int MAX_DIGITS = 18;
  private static final Unit[] UNITS = Unit.values();

  private enum Unit {
    YEAR(12, 0, 0),
    MONTH(1, 0, 0),
    WEEK(0, 7, 0),
    DAY(0, 1, 0),
    HOUR(0, 0, 3_600_000_000L),
    MINUTE(0, 0, 60_000_000),
    SECOND(0, 0, 1_000_000),
    MILLISECOND(0, 0, 1_000),
    MICROSECOND(0, 0, 1);

    private final long months;
    private final long days;
    private final long micros;

    Unit(long months, long days, long micros) {
      this.months = months;
      this.days = days;
      this.micros = micros;
    }
  }

  private final TextCursor in = new TextCursor();
  private long months;
  private long days;
  private long micros;

  public long months() {
    return months;
  }

  public long days() {
    return days;
  }

  public long micros() {
    return micros;
  }

  /** Tells whether the text is an interval that fits. */
  public boolean parse(Bytes text) {
    in.startTrimmed(text.array(), text.offset(), text.end());
    months = 0;
    days = 0;
    micros = 0;
    if (in.accept("interval") && !in.acceptBlanks()) {
      return false;
    }
    try {
      do {
        if (!readPart()) {
          return false;
        }
      } while (in.acceptBlanks());
    } catch (ArithmeticException tooLong) {
      return false;
    }
    return in.atEnd() && months == (int) months && days == (int) days;
  }

  private boolean readPart() {
    long sign = in.acceptSign() ? -1 : 1;
    in.acceptBlanks();
    boolean hasDigits = in.digitsAhead() > 0;
    long amount = sign * in.number(0, MAX_DIGITS);
    boolean hasPoint = in.accept('.');
    hasDigits |= in.digitsAhead() > 0;
    long fraction = hasPoint ? sign * in.fraction(9) : 0;
    if (!hasDigits || !in.acceptBlanks()) {
      return false;
    }
    for (Unit unit : UNITS) {
      if (in.accept(unit.name())) {
        in.accept("s");
        months = Math.addExact(months, Math.multiplyExact(amount, unit.months));
        days = Math.addExact(days, Math.multiplyExact(amount, unit.days));
        micros =
            Math.addExact(micros, Math.addExact(Math.multiplyExact(amount, unit.micros), fraction));
        return !hasPoint || unit == Unit.SECOND;
      }
    }
    return false;
  }
}
