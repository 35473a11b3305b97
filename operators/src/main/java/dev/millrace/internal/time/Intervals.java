package dev.millrace.internal.time;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.text.NumberPrinter;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.IntervalType.Unit;

/** The units and the text of intervals, whose values are months or microseconds. */
public final class Intervals {
  private static final Unit[] UNITS = Unit.values();

  private Intervals() {}

  /** One of this unit, in months or in microseconds. */
  public static long size(Unit unit) {
    return switch (unit) {
      case YEAR -> 12;
      case MONTH -> 1;
      case DAY -> Micros.PER_DAY;
      case HOUR -> Micros.PER_HOUR;
      case MINUTE -> Micros.PER_MINUTE;
      case SECOND -> Micros.PER_SECOND;
    };
  }

  /** Drops what is finer than the type's last unit; seconds keep their fraction. */
  public static long truncate(long value, IntervalType type) {
    return type.end() == Unit.SECOND ? value : value - value % size(type.end());
  }

  /** Appends a literal such as {@code INTERVAL '1 02:03' DAY TO MINUTE}. */
  public static void append(BytesBuilder out, long value, IntervalType type) {
    out.appendAscii(value < 0 ? "INTERVAL '-" : "INTERVAL '");
    Unit unit = type.start();
    NumberPrinter.appendPadded(out, Math.abs(value / size(unit)), width(unit));
    long rest = Math.abs(value % size(unit));
    while (unit != type.end()) {
      unit = next(unit);
      NumberPrinter.appendPadded(out.append(separatorBefore(unit)), rest / size(unit), width(unit));
      rest %= size(unit);
    }
    if (unit == Unit.SECOND) {
      DateTimePrinter.appendFraction(out, rest);
    }
    out.appendAscii("' ").appendAscii(type.start().name());
    if (type.start() != type.end()) {
      out.appendAscii(" TO ").appendAscii(type.end().name());
    }
  }

  @SuppressWarnings("EnumOrdinal") // Units are declared from the largest to the smallest.
  static Unit next(Unit unit) {
    return UNITS[unit.ordinal() + 1];
  }

  static char separatorBefore(Unit unit) {
    return switch (unit) {
      case MONTH -> '-';
      case HOUR -> ' ';
      default -> ':';
    };
  }

  private static int width(Unit unit) {
    return unit.compareTo(Unit.DAY) > 0 ? 2 : 1;
  }
}
