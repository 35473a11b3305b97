package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.LittleEndian;

/**
 * The fixed groups between keys and tasks. The hash and the count are part of the checkpoint
 * format: changing either would misplace stored keys.
 */
public final class KeyGroups {
  /** Also the largest parallelism of a stateful stage. */
  public static final int COUNT = 1024;

  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private KeyGroups() {}

  public static int of(Bytes key) {
    return ofHash(hash(key));
  }

  static int ofHash(long hash) {
    return (int) ((hash >>> 32) & (COUNT - 1));
  }

  /** The task, of {@code taskCount}, that owns the group. Each owns one contiguous range. */
  public static int owner(int keyGroup, int taskCount) {
    return keyGroup * taskCount / COUNT;
  }

  /** A well-mixed hash. Bits 32 to 41 are the key group, so tables should index by other bits. */
  public static long hash(Bytes key) {
    byte[] array = key.array();
    int at = key.offset();
    int end = key.end();
    long hash = key.length();
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      hash = mix(hash ^ LittleEndian.getLong(array, at));
    }
    long tail = Long.reverseBytes(LittleEndian.getUpToLong(array, at, end));
    return mix(mix(hash ^ tail >>> (Long.SIZE - Byte.SIZE * (end - at))));
  }

  private static long mix(long value) {
    long product = (value ^ value >>> 32) * MULTIPLIER;
    return product ^ product >>> 29;
  }
}
