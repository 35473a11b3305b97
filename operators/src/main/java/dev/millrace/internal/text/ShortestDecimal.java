package dev.millrace.internal.text;

import dev.millrace.internal.bytes.BytesBuilder;

/**
 * Prints the shortest decimal that rounds to a positive, finite number, by Giulietti's Schubfach
 * method.
 *
 * <p>Before version 19 the JDK, and so Spark, prints other digits for some powers of two, subnormal
 * numbers and whole numbers past the type's precision. These few are left to the JDK, so that they
 * read as in Spark on the same Java.
 */
final class ShortestDecimal {
  private static final int PLAIN_MIN_EXPONENT = -3;
  private static final int PLAIN_MAX_EXPONENT = 6;

  private static final ThreadLocal<StringBuilder> JDK_TEXT =
      ThreadLocal.withInitial(StringBuilder::new);

  private ShortestDecimal() {}

  static void appendDouble(BytesBuilder out, double value) {
    if (value < 1e7) { // Amounts of money, the usual doubles, need no search.
      long cents = (long) (value * 100 + 0.5);
      if ((double) cents / 100 == value) {
        boolean tenths = cents % 10 == 0;
        NumberPrinter.appendWithPoint(out, tenths ? cents / 10 : cents, tenths ? 1 : 2);
        return;
      }
    }
    if (!tryAppend(out, Double.doubleToRawLongBits(value), 52, -1074)) {
      drain(JDK_TEXT.get().append(value), out);
    }
  }

  static void appendFloat(BytesBuilder out, float value) {
    if (!tryAppend(out, Float.floatToRawIntBits(value), 23, -149)) {
      drain(JDK_TEXT.get().append(value), out);
    }
  }

  private static void drain(StringBuilder text, BytesBuilder out) {
    for (int i = 0; i < text.length(); i++) {
      out.append(text.charAt(i));
    }
    text.setLength(0);
  }

  /** Returns false, and appends nothing, for a number that is left to the JDK. */
  private static boolean tryAppend(BytesBuilder out, long bits, int fractionBits, int minExponent) {
    long fraction = bits & ((1L << fractionBits) - 1);
    int biased = (int) (bits >>> fractionBits);
    int binaryExponent = minExponent + biased - 1;
    if (fraction == 0 || biased == 0 || binaryExponent > 0) {
      return false;
    }
    search(out, fraction | 1L << fractionBits, binaryExponent);
    return true;
  }

  /** The number is significand * 2^binaryExponent. Bounds are in quarters of the last digit. */
  private static void search(BytesBuilder out, long significand, int binaryExponent) {
    int exponent = (binaryExponent * 1262611) >> 22; // log10 of the gap to a neighbour.
    int shift = binaryExponent + PowersOfTen.log2(-exponent) + 1;
    long high = PowersOfTen.high(-exponent);
    long low = PowersOfTen.low(-exponent) + 1;
    long open = significand & 1;
    long lower = scaleToOdd(high, low, (4 * significand - 2) << shift) + open;
    long exact = scaleToOdd(high, low, (4 * significand) << shift);
    long upper = scaleToOdd(high, low, (4 * significand + 2) << shift) - open;
    long digits = exact >> 2;
    if (digits >= 100) {
      long shorter = digits / 10;
      boolean upFits = 40 * shorter + 40 <= upper;
      if ((lower <= 40 * shorter) != upFits) {
        layOut(out, upFits ? shorter + 1 : shorter, exponent + 1);
        return;
      }
    }
    boolean up = 4 * digits + 4 <= upper;
    if ((lower <= 4 * digits) == up) {
      long middle = 4 * digits + 2;
      up = exact > middle || (exact == middle && (digits & 1) == 1);
    }
    layOut(out, up ? digits + 1 : digits, exponent);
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
    NumberPrinter.appendWithPoint(out, digits, fractionDigits);
    if (fractionDigits == 0) {
      out.append('0');
    }
  }
}
