package dev.millrace.internal.changelog;

import java.util.Arrays;
import org.agrona.BitUtil;

/** A stable sort of numbers that are not negative, in arrays that are kept for the next one. */
final class RadixSort {
  private static final int DIGIT_BITS = 11;
  private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;

  private final int[] starts = new int[1 << DIGIT_BITS];
  private long[] values = new long[0];
  private long[] spare = new long[0];

  /** The array to put the numbers in. */
  long[] input(int count) {
    if (values.length < count) {
      values = new long[BitUtil.findNextPositivePowerOfTwo(count)];
      spare = new long[values.length];
    }
    return values;
  }

  /** Numbers that differ only in lower bits keep their order. */
  long[] sortByBitsFrom(int lowestBit, int count) {
    for (int shift = lowestBit; shift < Long.SIZE - 1; shift += DIGIT_BITS) {
      sortByDigit(shift, count);
    }
    return values;
  }

  private void sortByDigit(int shift, int count) {
    long[] from = values;
    long[] to = spare;
    Arrays.fill(starts, 0);
    for (int i = 0; i < count; i++) {
      starts[(int) (from[i] >>> shift) & DIGIT_MASK]++;
    }
    int start = 0;
    for (int digit = 0; digit < starts.length; digit++) {
      int size = starts[digit];
      starts[digit] = start;
      start += size;
    }
    for (int i = 0; i < count; i++) {
      to[starts[(int) (from[i] >>> shift) & DIGIT_MASK]++] = from[i];
    }
    values = to;
    spare = from;
  }
}
