package dev.millrace.internal.peer.wire;

import java.nio.ByteBuffer;

/** The zigzag integers inside a record. */
final class Varints {
  private Varints() {}

  static int read(ByteBuffer buffer) {
    int value = 0;
    for (int shift = 0; ; shift += 7) {
      int next = buffer.get();
      value |= (next & 0x7f) << shift;
      if (next >= 0) {
        return (value >>> 1) ^ -(value & 1);
      }
    }
  }

  /** For values that are not negative. */
  static void write(ByteBuffer buffer, int value) {
    int rest = value << 1;
    for (; rest > 0x7f; rest >>>= 7) {
      buffer.put((byte) (rest | 0x80));
    }
    buffer.put((byte) rest);
  }

  /** For values below 2^20. */
  static int width(int value) {
    return value < 64 ? 1 : value < 8_192 ? 2 : 3;
  }
}
