package dev.millrace.internal.kafka.direct.produce;

/**
 * Writes Kafka's zigzag numbers into arrays. An int and a long of one value have the same bytes.
 */
final class Varints {
  static final int MAX_BYTES = 10;

  private Varints() {}

  static int size(long value) {
    return (70 - Long.numberOfLeadingZeros(zigzag(value) | 1)) / 7;
  }

  /** Returns the position after the number. */
  static int put(byte[] into, int start, long value) {
    int at = start;
    long rest = zigzag(value);
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      into[at++] = (byte) (rest | 0x80);
    }
    into[at] = (byte) rest;
    return at + 1;
  }

  private static long zigzag(long value) {
    return (value << 1) ^ (value >> 63);
  }
}
