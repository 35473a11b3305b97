package dev.millrace.internal.state;

import java.util.function.LongConsumer;

/**
 * Finds the entries of a cache by their hashes, of which several may be equal. It is many small
 * tables with linear probing, so that growing never rehashes more than a sliver of the entries.
 */
final class EntryIndex {
  static final int MISSING = -1;

  private static final int TABLE_BITS = 8;
  private static final int FIRST_SLOTS = 4;
  private static final long EMPTY = 0;

  // A slot has the hash in its upper half, and the entry plus one in its lower.
  private final long[][] tables = new long[1 << TABLE_BITS][FIRST_SLOTS];
  private final int[] sizes = new int[1 << TABLE_BITS];
  private final LongConsumer onGrowth;
  private int nextProbe;

  /** Reports the bytes of each growth. */
  EntryIndex(LongConsumer onGrowth) {
    this.onGrowth = onGrowth;
  }

  /** Reads where a search for this hash starts, with no branch that waits for the memory. */
  int touch(int hash) {
    long[] slots = tables[tableOf(hash)];
    return (int) (slots[hash & (slots.length - 1)] + slots[(hash + 2) & (slots.length - 1)]);
  }

  int first(int hash) {
    return probe(hash, hash);
  }

  /** A further entry of the hash that was last given to {@link #first}. */
  int next(int hash) {
    return probe(hash, nextProbe);
  }

  void add(int hash, int entry) {
    int table = tableOf(hash);
    if (++sizes[table] > tables[table].length * 5L / 8) {
      grow(table);
    }
    insert(tables[table], slot(hash, entry));
  }

  void move(int hash, int from, int to) {
    long[] slots = tables[tableOf(hash)];
    slots[indexOf(slots, hash, from)] = slot(hash, to);
  }

  void remove(int hash, int entry) {
    long[] slots = tables[tableOf(hash)];
    sizes[tableOf(hash)]--;
    int mask = slots.length - 1;
    int gap = indexOf(slots, hash, entry);
    // Closes the gap with each later slot whose probe would have to cross it.
    for (int at = (gap + 1) & mask; slots[at] != EMPTY; at = (at + 1) & mask) {
      if (((at - hashOf(slots[at])) & mask) >= ((at - gap) & mask)) {
        slots[gap] = slots[at];
        gap = at;
      }
    }
    slots[gap] = EMPTY;
  }

  private int probe(int hash, int from) {
    long[] slots = tables[tableOf(hash)];
    for (int at = from; ; at++) {
      long slot = slots[at & (slots.length - 1)];
      if (slot == EMPTY) {
        return MISSING;
      }
      if (hashOf(slot) == hash) {
        nextProbe = at + 1;
        return (int) slot - 1;
      }
    }
  }

  private void grow(int table) {
    long[] old = tables[table];
    tables[table] = new long[2 * old.length];
    for (long slot : old) {
      if (slot != EMPTY) {
        insert(tables[table], slot);
      }
    }
    onGrowth.accept((long) old.length * Long.BYTES);
  }

  private static void insert(long[] slots, long slot) {
    slots[seek(slots, hashOf(slot), EMPTY)] = slot;
  }

  private static int indexOf(long[] slots, int hash, int entry) {
    return seek(slots, hash, slot(hash, entry));
  }

  private static int seek(long[] slots, int hash, long wanted) {
    int mask = slots.length - 1;
    int at = hash & mask;
    while (slots[at] != wanted) {
      at = (at + 1) & mask;
    }
    return at;
  }

  private static int tableOf(int hash) {
    return hash >>> (Integer.SIZE - TABLE_BITS);
  }

  private static long slot(int hash, int entry) {
    return (long) hash << Integer.SIZE | (entry + 1L);
  }

  private static int hashOf(long slot) {
    return (int) (slot >>> Integer.SIZE);
  }
}
