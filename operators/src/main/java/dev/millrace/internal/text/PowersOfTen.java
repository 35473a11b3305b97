package dev.millrace.internal.text;

import java.math.BigInteger;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** Powers of ten: exactly where a long or a double holds them, and else their leading 128 bits. */
public final class PowersOfTen {
  /** The largest power that fits a long. */
  public static final int MAX_LONG = 18;

  /** The largest power that a double holds exactly. */
  public static final int MAX_DOUBLE = 22;

  static final int MIN_WIDE = -342;
  static final int MAX_WIDE = 325;
  private static final long[] LONGS =
      LongStream.iterate(1, power -> power * 10).limit(MAX_LONG + 1).toArray();
  private static final double[] DOUBLES =
      DoubleStream.iterate(1, power -> power * 10).limit(MAX_DOUBLE + 1).toArray();
  private static final long[] WIDE = leadingBits();

  private PowersOfTen() {}

  public static long asLong(int exponent) {
    return LONGS[exponent];
  }

  public static double asDouble(int exponent) {
    return DOUBLES[exponent];
  }

  /** How many digits a number that is not negative has; zero has one. */
  public static int digitCount(long value) {
    int estimate =
        ((Long.SIZE - Long.numberOfLeadingZeros(value | 1)) * 1233)
            >>> 12; // 1233 / 4096 is log10(2).
    return (value | 1) >= LONGS[estimate] ? estimate + 1 : estimate;
  }

  /** The first 64 bits of the power. */
  static long high(int exponent) {
    return WIDE[2 * (exponent - MIN_WIDE)];
  }

  /** The next 64 bits, rounded down. */
  static long low(int exponent) {
    return WIDE[2 * (exponent - MIN_WIDE) + 1];
  }

  /** The floor of the power's binary logarithm. */
  static int log2(int exponent) {
    return (exponent * 1741647) >> 19;
  }

  /** The upper half of the product of two unsigned numbers. */
  static long multiplyHigh(long left, long right) {
    return Math.multiplyHigh(left, right) + ((left >> 63) & right) + ((right >> 63) & left);
  }

  private static long[] leadingBits() {
    long[] table = new long[2 * (MAX_WIDE - MIN_WIDE + 1)];
    for (int exponent = MIN_WIDE; exponent <= MAX_WIDE; exponent++) {
      BigInteger power = BigInteger.TEN.pow(Math.abs(exponent));
      BigInteger bits =
          exponent >= 0
              ? power.shiftLeft(128 - power.bitLength())
              : BigInteger.ONE.shiftLeft(127 + power.bitLength()).divide(power);
      table[2 * (exponent - MIN_WIDE)] = bits.shiftRight(Long.SIZE).longValue();
      table[2 * (exponent - MIN_WIDE) + 1] = bits.longValue();
    }
    return table;
  }
}
