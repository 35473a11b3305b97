package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;

/** Builds keys as maps and logs hold them: two bytes of key group, then the operator's key. */
public final class StoredKey {
  /** Ten for the key group, and 32 for the hash. */
  public static final int POSITION_BITS = 42;

  public static final int PREFIX_BYTES = 2;

  private static final int TIMER_KEY = PREFIX_BYTES + Long.BYTES;

  private final KeyGroupRange range;
  private final BytesBuilder builder = new BytesBuilder();

  StoredKey(KeyGroupRange range) {
    this.range = range;
  }

  /** The key group of the stored key that starts at {@code offset}. */
  public static int group(byte[] array, int offset) {
    return ((array[offset] & 0xFF) | array[offset + 1] << 8) & (KeyGroups.COUNT - 1);
  }

  /** The key group followed by a hash: the order of keys in logs, and among the maps of a table. */
  public static long position(Bytes storedKey) {
    return (long) group(storedKey.array(), storedKey.offset()) << Integer.SIZE
        | (KeyGroups.hash(storedKey) & 0xFFFF_FFFFL);
  }

  static long timerTime(Bytes storedKey) {
    return LittleEndian.getLong(storedKey.array(), storedKey.offset() + PREFIX_BYTES);
  }

  /** The operator's key within the stored key of a timer. */
  static Bytes timerKey(Bytes storedKey, Bytes into) {
    return into.slice(storedKey, TIMER_KEY, storedKey.length() - TIMER_KEY);
  }

  Bytes ofTimer(int keyGroup, long time, Bytes key) {
    return begin(keyGroup).putLong(time).append(key).view();
  }

  static int group(Bytes storedKey) {
    return group(storedKey.array(), storedKey.offset());
  }

  /** The operator's key. */
  static Bytes withoutGroup(Bytes storedKey, Bytes into) {
    return into.slice(storedKey, PREFIX_BYTES, storedKey.length() - PREFIX_BYTES);
  }

  /** Starts a key; the caller appends the rest. */
  BytesBuilder begin(int keyGroup) {
    if (keyGroup < range.first() || keyGroup >= range.end()) {
      throw new IllegalArgumentException(
          "Key group " + keyGroup + " is outside this task's " + range);
    }
    return builder.clear().append((byte) keyGroup).append((byte) (keyGroup >> 8));
  }

  Bytes of(int keyGroup, Bytes key) {
    return begin(keyGroup).append(key).view();
  }
}
