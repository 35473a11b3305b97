package dev.millrace.internal.hash;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.LittleEndian;

/** XXH64, with numbers as their little-endian bytes. */
public final class XxHash64 implements SeededHash {
  private static final long PRIME_1 = 0x9E3779B185EBCA87L;
  private static final long PRIME_2 = 0xC2B2AE3D27D4EB4FL;
  private static final long PRIME_3 = 0x165667B19E3779F9L;
  private static final long PRIME_4 = 0x85EBCA77C2B2AE63L;
  private static final long PRIME_5 = 0x27D4EB2F165667C5L;
  private static final int STRIPE_BYTES = 32;

  @Override
  public long ofInt(int value, long seed) {
    return finish(addInt(seed + PRIME_5 + Integer.BYTES, value));
  }

  @Override
  public long ofLong(long value, long seed) {
    return finish(addLong(seed + PRIME_5 + Long.BYTES, value));
  }

  @Override
  public long ofBytes(Bytes value, long seed) {
    byte[] array = value.array();
    int end = value.end();
    int at = end - value.length() % STRIPE_BYTES;
    long hash =
        (at > value.offset() ? stripes(array, value.offset(), at, seed) : seed + PRIME_5)
            + value.length();
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      hash = addLong(hash, LittleEndian.getLong(array, at));
    }
    for (; at + Integer.BYTES <= end; at += Integer.BYTES) {
      hash = addInt(hash, LittleEndian.getInt(array, at));
    }
    for (; at < end; at++) {
      hash = Long.rotateLeft(hash ^ (array[at] & 0xFF) * PRIME_5, 11) * PRIME_1;
    }
    return finish(hash);
  }

  private static long stripes(byte[] array, int from, int to, long seed) {
    long first = seed + PRIME_1 + PRIME_2;
    long second = seed + PRIME_2;
    long third = seed;
    long fourth = seed - PRIME_1;
    for (int at = from; at < to; at += STRIPE_BYTES) {
      first = round(first, LittleEndian.getLong(array, at));
      second = round(second, LittleEndian.getLong(array, at + 8));
      third = round(third, LittleEndian.getLong(array, at + 16));
      fourth = round(fourth, LittleEndian.getLong(array, at + 24));
    }
    long hash =
        Long.rotateLeft(first, 1)
            + Long.rotateLeft(second, 7)
            + Long.rotateLeft(third, 12)
            + Long.rotateLeft(fourth, 18);
    return merge(merge(merge(merge(hash, first), second), third), fourth);
  }

  private static long round(long lane, long word) {
    return Long.rotateLeft(lane + word * PRIME_2, 31) * PRIME_1;
  }

  private static long merge(long hash, long lane) {
    return (hash ^ round(0, lane)) * PRIME_1 + PRIME_4;
  }

  private static long addLong(long hash, long word) {
    return Long.rotateLeft(hash ^ round(0, word), 27) * PRIME_1 + PRIME_4;
  }

  private static long addInt(long hash, int word) {
    return Long.rotateLeft(hash ^ Integer.toUnsignedLong(word) * PRIME_1, 23) * PRIME_2 + PRIME_3;
  }

  private static long finish(long state) {
    long hash = (state ^ state >>> 33) * PRIME_2;
    hash = (hash ^ hash >>> 29) * PRIME_3;
    return hash ^ hash >>> 32;
  }
}
