package dev.millrace.internal.text;

import dev.millrace.internal.bytes.LittleEndian;

/** Reads and writes up to eight ASCII digits at once, in a word whose lowest byte comes first. */
public final class DigitWords {
  private static final long ZEROS = 0x3030303030303030L;

  private DigitWords() {}

  /** The index of the first byte that is not a digit, or else {@code end}. */
  public static int endOfDigits(byte[] text, int from, int end) {
    int at = from;
    int count;
    while ((count = leadingDigits(LittleEndian.getUpToLong(text, at, end))) == Long.BYTES) {
      at += Long.BYTES;
    }
    return at + count;
  }

  /** The number spelt by {@code earlier} and then at least one more digit; it may wrap around. */
  public static long parse(long earlier, byte[] text, int from, int to) {
    long value = earlier;
    int at = from;
    while (to - at > Long.BYTES) {
      value = value * 100_000_000 + parse(LittleEndian.getLong(text, at), Long.BYTES);
      at += Long.BYTES;
    }
    return value * PowersOfTen.asLong(to - at)
        + parse(LittleEndian.getUpToLong(text, at, to), to - at);
  }

  private static int leadingDigits(long word) {
    long values = word ^ ZEROS;
    // A byte above 9 gets its top bit. A carry can mark a later byte wrongly, never an earlier one.
    long others = ((values + 0x7676767676767676L) | values) & 0x8080808080808080L;
    return Long.numberOfTrailingZeros(others) >>> 3;
  }

  /** The number that the first {@code count} digits spell, for a count from 1 to 8. */
  private static long parse(long word, int count) {
    long singles = (word ^ ZEROS) << (Long.SIZE - Byte.SIZE * count);
    long pairs = ((singles * (1 + (10 << 8))) >>> 8) & 0x00FF00FF00FF00FFL;
    long fours = ((pairs * (1 + (100 << 16))) >>> 16) & 0x0000FFFF0000FFFFL;
    return (fours * (1 + (10_000L << 32))) >>> 32;
  }

  /** All eight digits of a number below 100,000,000. */
  static long spell(long value) {
    // Each step divides every lane at once, by multiplying with a reciprocal.
    long firstFour = (value * 109_951_163) >>> 40;
    long fours = firstFour | (value - firstFour * 10_000) << 32;
    long firstPairs = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
    long pairs = firstPairs | (fours - firstPairs * 100) << 16;
    long tens = ((pairs * 103) >>> 10) & 0x000F000F000F000FL;
    return tens | (pairs - tens * 10) << 8 | ZEROS;
  }
}
