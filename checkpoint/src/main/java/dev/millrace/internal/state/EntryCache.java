package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.LittleEndian;
import java.util.function.IntConsumer;
import org.agrona.collections.Int2IntHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Recently used entries, in a ring of bytes from which the oldest are evicted. An entry is known by
 * its offset in the ring, and may also record that its key has no value.
 *
 * <pre>
 * | entry length | flags | hash | key length | value length or -1 | key | value | slack |
 * </pre>
 */
final class EntryCache {
  static final int MISSING = -1;

  /** The off-heap table does not have this entry's latest value. */
  static final int UNWRITTEN = 1;

  /** The change log does not have this entry's latest value. */
  static final int UNLOGGED = 2;

  /** The off-heap table has some value for this key. */
  static final int IN_TABLE = 4;

  private static final int DROPPED = 8;
  private static final int FLAGS = 4;
  private static final int HASH = 8;
  private static final int KEY_LENGTH = 12;
  private static final int VALUE_LENGTH = 16;
  private static final int HEADER_BYTES = 20;

  private final byte[] ring;
  private final IntConsumer onEviction;
  // Of two keys with one hash, only the later is kept.
  private final Int2IntHashMap entryByHash = new Int2IntHashMap(MISSING);
  private final Bytes key = new Bytes();
  private final Bytes value = new Bytes();
  // Entries lie in [oldest, lapEnd), left from the last lap, and then in [0, next).
  private int oldest;
  private int lapEnd;
  private int next;

  EntryCache(int capacityBytes, IntConsumer onEviction) {
    this.ring = new byte[capacityBytes];
    this.onEviction = onEviction;
  }

  /** One large entry would push out many small ones. */
  boolean admits(Bytes newKey, @Nullable Bytes newValue) {
    return (long) HEADER_BYTES + newKey.length() + lengthOf(newValue) <= ring.length / 8;
  }

  int find(int hash, Bytes wanted) {
    int entry = entryByHash.get(hash);
    return entry != MISSING && key(entry).contentEquals(wanted) ? entry : MISSING;
  }

  /** Adds an entry that is admitted and not here yet. */
  int add(int hash, Bytes newKey, @Nullable Bytes newValue, int flags) {
    int length = (HEADER_BYTES + newKey.length() + lengthOf(newValue) + 7) & ~7;
    int entry = allocate(length);
    int rival = entryByHash.get(hash);
    if (rival != MISSING) {
      evict(rival);
    }
    entryByHash.put(hash, entry);
    LittleEndian.putInt(ring, entry, length);
    setFlags(entry, flags);
    LittleEndian.putInt(ring, entry + HASH, hash);
    LittleEndian.putInt(ring, entry + KEY_LENGTH, newKey.length());
    System.arraycopy(newKey.array(), newKey.offset(), ring, entry + HEADER_BYTES, newKey.length());
    replace(entry, newValue);
    return entry;
  }

  /** False, with nothing changed, if the value does not fit in the entry. */
  boolean replace(int entry, @Nullable Bytes newValue) {
    if (newValue == null) {
      LittleEndian.putInt(ring, entry + VALUE_LENGTH, -1);
      return true;
    }
    int start = valueStart(entry);
    if (newValue.length() > end(entry) - start) {
      return false;
    }
    LittleEndian.putInt(ring, entry + VALUE_LENGTH, newValue.length());
    System.arraycopy(newValue.array(), newValue.offset(), ring, start, newValue.length());
    return true;
  }

  /** Forgets an entry without reporting an eviction. */
  void drop(int entry) {
    entryByHash.remove(LittleEndian.getInt(ring, entry + HASH));
    setFlags(entry, DROPPED);
  }

  Bytes key(int entry) {
    return key.wrap(ring, entry + HEADER_BYTES, LittleEndian.getInt(ring, entry + KEY_LENGTH));
  }

  @Nullable Bytes value(int entry) {
    int length = LittleEndian.getInt(ring, entry + VALUE_LENGTH);
    return length < 0 ? null : value.wrap(ring, valueStart(entry), length);
  }

  int flags(int entry) {
    return LittleEndian.getInt(ring, entry + FLAGS);
  }

  void setFlags(int entry, int flags) {
    LittleEndian.putInt(ring, entry + FLAGS, flags);
  }

  void forEachWith(int flag, IntConsumer action) {
    forEachWith(flag, action, oldest, lapEnd);
    forEachWith(flag, action, 0, next);
  }

  private void forEachWith(int flag, IntConsumer action, int from, int to) {
    for (int entry = from; entry < to; entry = end(entry)) {
      if ((flags(entry) & flag) != 0) {
        action.accept(entry);
      }
    }
  }

  private int allocate(int length) {
    if (length > ring.length - next) {
      evictBefore(ring.length);
      oldest = 0;
      lapEnd = next;
      next = 0;
    }
    int entry = next;
    evictBefore(entry + length);
    next += length;
    return entry;
  }

  private void evictBefore(int offset) {
    for (; oldest < lapEnd && oldest < offset; oldest = end(oldest)) {
      if (flags(oldest) != DROPPED) {
        evict(oldest);
      }
    }
  }

  private void evict(int entry) {
    onEviction.accept(entry);
    drop(entry);
  }

  private int end(int entry) {
    return entry + LittleEndian.getInt(ring, entry);
  }

  private int valueStart(int entry) {
    return entry + HEADER_BYTES + LittleEndian.getInt(ring, entry + KEY_LENGTH);
  }

  private static int lengthOf(@Nullable Bytes bytes) {
    return bytes == null ? 0 : bytes.length();
  }
}
