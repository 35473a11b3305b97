package dev.millrace.internal.text;

import dev.millrace.internal.bytes.BytesBuilder;

/**
 * Prints the shortest decimal that rounds to a positive, finite number, by Giulietti's Schubfach
 * method.
 */
final class ShortestDecimal {
  private static final int PLAIN_MIN_EXPONENT = -3;
  private static final int PLAIN_MAX_EXPONENT = 6;

  private ShortestDecimal() {}

  static void appendDouble(BytesBuilder out, double value) {
    if (value < 1e7) { // Amounts of money, the usual doubles, need no search.
      long cents = (long) (value * 100 + 0.5);
      if ((double) cents / 100 == value) {
        boolean tenths = cents % 10 == 0;
        NumberPrinter.appendPadded(out, tenths ? cents / 10 : cents, tenths ? 2 : 3);
        NumberPrinter.insertPoint(out, tenths ? 1 : 2);
        return;
      }
    }
    append(out, Double.doubleToRawLongBits(value), 52, -1074, 3);
  }

  static void appendFloat(BytesBuilder out, float value) {
    append(out, Float.floatToRawIntBits(value), 23, -149, 8);
  }

  /**
   * Significands below {@code tiny} would get one digit, where Java's layout has room for a second.
   */
  private static void append(
      BytesBuilder out, long bits, int fractionBits, int minExponent, int tiny) {
    long fraction = bits & ((1L << fractionBits) - 1);
    int biased = (int) (bits >>> fractionBits);
    if (biased > 0) {
      search(
          out,
          fraction | 1L << fractionBits,
          minExponent + biased - 1,
          fraction == 0 && biased > 1,
          0);
    } else if (fraction < tiny) {
      search(out, fraction * 10, minExponent, false, -1);
    } else {
      search(out, fraction, minExponent, false, 0);
    }
  }

  /**
   * The number is significand * 2^binaryExponent * 10^tens. Bounds are in quarters of the last
   * digit.
   */
  private static void search(
      BytesBuilder out, long significand, int binaryExponent, boolean narrowBelow, int tens) {
    int exponent =
        (binaryExponent * 1262611 - (narrowBelow ? 524031 : 0))
            >> 22; // log10 of the gap to a neighbour.
    int shift = binaryExponent + PowersOfTen.log2(-exponent) + 1;
    long high = PowersOfTen.high(-exponent);
    long low = PowersOfTen.low(-exponent) + 1;
    long open = significand & 1;
    long lower = scaleToOdd(high, low, (4 * significand - (narrowBelow ? 1 : 2)) << shift) + open;
    long exact = scaleToOdd(high, low, (4 * significand) << shift);
    long upper = scaleToOdd(high, low, (4 * significand + 2) << shift) - open;
    long digits = exact >> 2;
    if (digits >= 100) {
      long shorter = digits / 10;
      boolean upFits = 40 * shorter + 40 <= upper;
      if ((lower <= 40 * shorter) != upFits) {
        layOut(out, upFits ? shorter + 1 : shorter, exponent + 1 + tens);
        return;
      }
    }
    boolean up = 4 * digits + 4 <= upper;
    if ((lower <= 4 * digits) == up) {
      long middle = 4 * digits + 2;
      up = exact > middle || (exact == middle && (digits & 1) == 1);
    }
    layOut(out, up ? digits + 1 : digits, exponent + tens);
  }

  /** The top 64 bits of a 192-bit product, made odd if anything is cut off. */
  private static long scaleToOdd(long high, long low, long factor) {
    long carried = PowersOfTen.multiplyHigh(low, factor);
    long middle = high * factor + carried;
    long top =
        PowersOfTen.multiplyHigh(high, factor)
            + (Long.compareUnsigned(middle, carried) < 0 ? 1 : 0);
    return top | (middle >>> 1 == 0 ? 0 : 1);
  }

  private static void layOut(BytesBuilder out, long allDigits, int lastExponent) {
    long digits = allDigits;
    int last = lastExponent;
    while (digits % 10_000 == 0) {
      digits /= 10_000;
      last += 4;
    }
    while (digits % 10 == 0) {
      digits /= 10;
      last++;
    }
    int count = PowersOfTen.digitCount(digits);
    int leading = last + count - 1;
    if (leading < PLAIN_MIN_EXPONENT || leading > PLAIN_MAX_EXPONENT) {
      appendWithPoint(out, digits, count - 1);
      NumberPrinter.appendLong(out.append('E'), leading);
    } else {
      appendWithPoint(
          out, last > 0 ? digits * PowersOfTen.asLong(last) : digits, Math.max(0, -last));
    }
  }

  private static void appendWithPoint(BytesBuilder out, long digits, int fractionDigits) {
    NumberPrinter.appendPadded(out, digits, fractionDigits + 1);
    if (fractionDigits == 0) {
      out.append('.').append('0');
    } else {
      NumberPrinter.insertPoint(out, fractionDigits);
    }
  }
}
