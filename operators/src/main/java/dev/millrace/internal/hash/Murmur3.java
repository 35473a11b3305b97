package dev.millrace.internal.hash;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.LittleEndian;

/** The 32-bit MurmurHash3, in Spark's variant: each byte past the last whole word is a round. */
public final class Murmur3 implements SeededHash {
  @Override
  public long ofInt(int value, long seed) {
    return finish(round((int) seed, value), Integer.BYTES);
  }

  @Override
  public long ofLong(long value, long seed) {
    return finish(round(round((int) seed, (int) value), (int) (value >>> 32)), Long.BYTES);
  }

  @Override
  public long ofBytes(Bytes value, long seed) {
    int hash = (int) seed;
    int at = value.offset();
    for (; at + Integer.BYTES <= value.end(); at += Integer.BYTES) {
      hash = round(hash, LittleEndian.getInt(value.array(), at));
    }
    for (; at < value.end(); at++) {
      hash = round(hash, value.array()[at]);
    }
    return finish(hash, value.length());
  }

  private static int round(int hash, int word) {
    int mixed = Integer.rotateLeft(word * 0xCC9E2D51, 15) * 0x1B873593;
    return Integer.rotateLeft(hash ^ mixed, 13) * 5 + 0xE6546B64;
  }

  private static int finish(int state, int length) {
    int hash = state ^ length;
    hash = (hash ^ hash >>> 16) * 0x85EBCA6B;
    hash = (hash ^ hash >>> 13) * 0xC2B2AE35;
    return hash ^ hash >>> 16;
  }
}
