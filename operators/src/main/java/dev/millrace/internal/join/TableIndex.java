package dev.millrace.internal.join;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.state.KeyGroups;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a table by their keys. It never changes, so all tasks share one without a lock. */
public final class TableIndex {
  /** The field of an entry that holds its key, a struct in canonical form. */
  private static final int KEY = 0;

  private static final int VALUES = 1;
  private static final int NONE = -1;
  private static final long HASH_BITS = 0xFFFF_FFFF_0000_0000L;

  private final byte[][] entries;

  /** For each entry, the next one with the same key. */
  private final int[] next;

  /** For each key, the high half of its hash and one more than its first entry; 0 where free. */
  private final long[] slots;

  private TableIndex(byte[][] entries) {
    this.entries = entries;
    next = new int[entries.length];
    slots = new long[Integer.highestOneBit(Math.max(1, entries.length)) << 2];
    Cursor cursor = new Cursor();
    Row entry = new Row();
    Bytes key = new Bytes();
    // Backwards, so that the rows of a key come out in the table's order.
    for (int at = entries.length - 1; at >= 0; at--) {
      entry.wrap(entries[at], 0, entries[at].length).getBytes(KEY, key);
      long hash = KeyGroups.hash(key);
      int slot = cursor.slotOf(this, key, hash);
      next[at] = (int) slots[slot] - 1;
      slots[slot] = (hash & HASH_BITS) | (at + 1);
    }
  }

  public int size() {
    return entries.length;
  }

  /** One task's way through the rows of a key. */
  public static final class Cursor {
    private final Row entry = new Row();
    private final Row values = new Row();
    private final Bytes storedKey = new Bytes();
    private int at = NONE;

    public void seek(TableIndex index, Bytes key) {
      at = (int) index.slots[slotOf(index, key, KeyGroups.hash(key))] - 1;
    }

    /** The key's next row, valid until the next call. The index is the one that was sought in. */
    public @Nullable Row next(TableIndex index) {
      if (at == NONE) {
        return null;
      }
      byte[] bytes = index.entries[at];
      at = index.next[at];
      return entry.wrap(bytes, 0, bytes.length).getRow(VALUES, values);
    }

    /** The key's slot, or the free one where it would go. */
    private int slotOf(TableIndex index, Bytes key, long hash) {
      int mask = index.slots.length - 1;
      for (int slot = (int) hash & mask; ; slot = (slot + 1) & mask) {
        long held = index.slots[slot];
        if (held == 0) {
          return slot;
        }
        if (((held ^ hash) & HASH_BITS) == 0) {
          byte[] bytes = index.entries[(int) held - 1];
          if (entry.wrap(bytes, 0, bytes.length).getBytes(KEY, storedKey).contentEquals(key)) {
            return slot;
          }
        }
      }
    }
  }

  /** Takes rows of two structs, the key and the values. */
  public static final class Builder implements Output {
    /** An array's header, and the entry's share of the index. */
    private static final int OVERHEAD_BYTES = 64;

    /** Keeps the number of slots within an int. */
    private static final long MOST_BYTES = 8L << 30;

    private final String name;
    private final long maxBytes;
    private final List<byte[]> entries = new ArrayList<>();
    private long bytes;

    public Builder(String name, long maxBytes) {
      this.name = name;
      this.maxBytes = Math.min(maxBytes, MOST_BYTES);
    }

    @Override
    public void emit(Row row) {
      bytes += row.bytes().length() + OVERHEAD_BYTES;
      if (bytes > maxBytes) {
        throw new MillraceException(
            "TABLE_TOO_LARGE",
            "The join with %s needs more than the %d MB that one table may take, after %d rows. Filter the table, use fewer of its columns, or raise the heap with -Xmx."
                .formatted(name, maxBytes >> 20, entries.size()));
      }
      entries.add(row.bytes().toArray());
    }

    public TableIndex build() {
      return new TableIndex(entries.toArray(byte[][]::new));
    }
  }
}
