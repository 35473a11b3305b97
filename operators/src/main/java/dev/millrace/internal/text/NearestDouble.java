package dev.millrace.internal.text;

/**
 * Rounds a decimal number to the nearest double, by the methods of Clinger, and Eisel and Lemire.
 */
public final class NearestDouble {
  private static final int SPARE_BITS = 0x1FF;

  private NearestDouble() {}

  /**
   * The double nearest to {@code digits}, which is unsigned, times ten to the {@code exponent}. It
   * is NaN in the rare cases that take exact arithmetic: near a tie, and outside the range of
   * normal doubles.
   */
  public static double of(long digits, int exponent) {
    if (digits >>> 53 == 0 && Math.abs(exponent) <= PowersOfTen.MAX_DOUBLE) {
      return exponent < 0
          ? (double) digits / PowersOfTen.asDouble(-exponent)
          : (double) digits * PowersOfTen.asDouble(exponent);
    }
    if (digits == 0) {
      return 0;
    }
    return exponent < PowersOfTen.MIN_WIDE || exponent > PowersOfTen.MAX_WIDE
        ? Double.NaN
        : byWideProduct(digits, exponent);
  }

  /** Whether narrowing this double gives the float nearest to every number that rounds to it. */
  public static boolean narrowsSafely(double value) {
    boolean betweenTwoFloats = (Double.doubleToRawLongBits(value) & 0x1FFF_FFFF) == 0x1000_0000;
    return value == 0 || (Math.abs(value) >= Float.MIN_NORMAL && !betweenTwoFloats);
  }

  private static double byWideProduct(long digits, int exponent) {
    int shift = Long.numberOfLeadingZeros(digits);
    long normal = digits << shift;
    long high = PowersOfTen.multiplyHigh(normal, PowersOfTen.high(exponent));
    long low = normal * PowersOfTen.high(exponent);
    if ((high & SPARE_BITS) == SPARE_BITS && carries(low, normal)) {
      long correction = PowersOfTen.multiplyHigh(normal, PowersOfTen.low(exponent));
      if (carries(low, correction)) {
        high++;
      }
      low += correction;
      if ((high & SPARE_BITS) == SPARE_BITS
          && low == -1
          && carries(normal * PowersOfTen.low(exponent), normal)) {
        return Double.NaN;
      }
    }
    int top = (int) (high >>> 63);
    long significand = high >>> (top + 9);
    if (low == 0 && (high & SPARE_BITS) == 0 && (significand & 3) == 1) {
      return Double.NaN;
    }
    long biased = PowersOfTen.log2(exponent) + Double.MAX_EXPONENT + 63L - shift + top;
    if (biased < 1 || biased > 2046) {
      return Double.NaN;
    }
    // The significand's leading bit, and any carry from rounding, add to the exponent.
    return Double.longBitsToDouble(((biased - 1) << 52) + ((significand + 1) >>> 1));
  }

  private static boolean carries(long left, long right) {
    return Long.compareUnsigned(left + right, left) < 0;
  }
}
