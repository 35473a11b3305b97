package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import java.util.function.BiConsumer;
import org.agrona.BitUtil;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a checkpoint that have not moved into a map yet, off the heap, in the order of
 * their positions. Appending one costs a tenth of an insert, so a flow need not wait for those.
 *
 * <pre>
 * | position: 42 bits | key length: 10 | value length: 11 | removed: 1 | key | value | padding |
 * </pre>
 */
final class RestoredEntries implements AutoCloseable {
  private static final long REMOVED = 1;
  private static final int VALUE_SHIFT = 1;
  private static final int KEY_SHIFT = 12;
  private static final int POSITION_SHIFT = 22;
  private static final int MAX_KEY_BYTES = (1 << (POSITION_SHIFT - KEY_SHIFT)) - 1;
  private static final int MAX_VALUE_BYTES = (1 << (KEY_SHIFT - VALUE_SHIFT)) - 1;
  private static final long END_OF_PAGE = 0;
  private static final long NOWHERE = -1;
  private static final int ENTRIES_PER_MARK = 8;

  private final PagedMemory memory = new PagedMemory();
  private final LongArrayList markPositions = new LongArrayList();
  private final LongArrayList markAddresses = new LongArrayList();
  private final Entry found = new Entry();
  private final Entry visited = new Entry();
  private long first;
  private long end;
  private long added;
  private long lastPosition;

  static boolean admits(Bytes storedKey, Bytes value) {
    return storedKey.length() <= MAX_KEY_BYTES && value.length() <= MAX_VALUE_BYTES;
  }

  void add(Bytes storedKey, Bytes value) {
    long position = StoredKey.position(storedKey);
    if (position < lastPosition) {
      throw new IllegalArgumentException("Entries must be restored in the order of the logs");
    }
    lastPosition = position;
    long header =
        position << POSITION_SHIFT
            | (long) storedKey.length() << KEY_SHIFT
            | (long) value.length() << VALUE_SHIFT;
    if (length(header) > PagedMemory.roomInPage(end)) {
      memory.putLong(end, END_OF_PAGE);
      end += PagedMemory.roomInPage(end);
    }
    memory.reach(end);
    if (added++ % ENTRIES_PER_MARK == 0) {
      markPositions.addLong(position);
      markAddresses.addLong(end);
    }
    long keyAt = end + Long.BYTES;
    memory.putLong(end, header);
    memory.putBytes(keyAt, storedKey.array(), storedKey.offset(), storedKey.length());
    if (value.length() > 0) {
      memory.putBytes(keyAt + storedKey.length(), value.array(), value.offset(), value.length());
    }
    end += length(header);
  }

  /** A view that holds until the next {@code get}. */
  @Nullable Bytes get(Bytes storedKey) {
    return find(storedKey, found) == NOWHERE ? null : found.value;
  }

  /** False if the key was not here. */
  boolean remove(Bytes storedKey) {
    long address = find(storedKey, visited);
    if (address != NOWHERE) {
      memory.putLong(address, memory.getLong(address) | REMOVED);
    }
    return address != NOWHERE;
  }

  /** Hands over the first entry, unless it was removed, and frees the memory behind it. */
  void moveFirst(BiConsumer<Bytes, Bytes> target) {
    if (first == end) {
      return;
    }
    if (visited.read(first)) {
      target.accept(visited.key, visited.value);
    }
    first = next(first);
    if (first == end) {
      close();
    } else {
      memory.freeBefore(first);
    }
  }

  void forEach(BiConsumer<Bytes, Bytes> visitor) {
    Entry entry = new Entry();
    for (long address = first; address < end; address = next(address)) {
      if (entry.read(address)) {
        visitor.accept(entry.key, entry.value);
      }
    }
  }

  @Override
  public void close() {
    memory.close();
    markPositions.clear();
    markAddresses.clear();
    first = 0;
    end = 0;
  }

  private long find(Bytes storedKey, Entry entry) {
    if (first == end) {
      return NOWHERE;
    }
    long position = StoredKey.position(storedKey);
    for (long at = Math.max(first, markBefore(position)); at < end; at = next(at)) {
      long here = memory.getLong(at) >>> POSITION_SHIFT;
      if (here > position) {
        break;
      }
      if (here == position && entry.read(at) && entry.key.contentEquals(storedKey)) {
        return at;
      }
    }
    return NOWHERE;
  }

  private long markBefore(long position) {
    int low = 0;
    int high = markPositions.size();
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (markPositions.getLong(middle) < position) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return markAddresses.getLong(low);
  }

  private long next(long address) {
    long next = address + length(memory.getLong(address));
    return next < end && memory.getLong(next) == END_OF_PAGE
        ? next + PagedMemory.roomInPage(next)
        : next;
  }

  private static int length(long header) {
    return BitUtil.align(Long.BYTES + keyLength(header) + valueLength(header), Long.BYTES);
  }

  private static int keyLength(long header) {
    return (int) (header >>> KEY_SHIFT) & MAX_KEY_BYTES;
  }

  private static int valueLength(long header) {
    return (int) (header >>> VALUE_SHIFT) & MAX_VALUE_BYTES;
  }

  /** A copy of one entry on the heap. */
  private final class Entry {
    final Bytes key = new Bytes();
    final Bytes value = new Bytes();
    private final BytesBuilder copy = new BytesBuilder();

    /** False if the entry was removed. */
    boolean read(long address) {
      long header = memory.getLong(address);
      if ((header & REMOVED) != 0) {
        return false;
      }
      int length = keyLength(header) + valueLength(header);
      byte[] array = copy.clear().reserve(length);
      memory.getBytes(address + Long.BYTES, array, 0, length);
      key.wrap(array, 0, keyLength(header));
      value.wrap(array, keyLength(header), valueLength(header));
      return true;
    }
  }
}
