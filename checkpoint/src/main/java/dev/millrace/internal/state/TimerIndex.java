package dev.millrace.internal.state;

import java.util.Arrays;
import org.agrona.UnsafeApi;

/**
 * Finds timers by their hashes, of which several may be equal. Unlike an {@link EntryIndex} it has
 * no bound, so it lies off the Java heap. It is many tables with linear probing, so that growing
 * never rehashes more than a sliver of the timers.
 */
final class TimerIndex implements AutoCloseable {
  static final int MISSING = -1;

  private static final int TABLE_BITS = 8;
  private static final long EMPTY = 0;
  private static final int REMOVED_AT_ONCE = 32;

  private final Table[] tables = new Table[1 << TABLE_BITS];
  private int nextProbe;

  private final long[] leaving = new long[REMOVED_AT_ONCE];
  private int leavingCount;

  @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping the reads that fetch.
  private long fetched;

  TimerIndex() {
    Arrays.setAll(tables, unused -> new Table());
  }

  int first(int hash) {
    nextProbe = hash;
    return next(hash);
  }

  /** A further timer of the hash that was last given to {@link #first}. */
  int next(int hash) {
    Table table = tableOf(hash);
    for (int at = nextProbe; table.size > 0 && table.get(at) != EMPTY; at++) {
      if (hashOf(table.get(at)) == hash) {
        nextProbe = at + 1;
        return (int) table.get(at) - 1;
      }
    }
    return MISSING;
  }

  void add(int hash, int timer) {
    Table table = tableOf(hash);
    if (++table.size > table.capacity / 2) {
      table.grow();
    }
    table.insert(slot(hash, timer));
  }

  /** Until {@link #finishRemovals}, nothing else may be called. */
  void removeSoon(int hash, int timer) {
    leaving[leavingCount++] = slot(hash, timer);
    if (leavingCount == leaving.length) {
      finishRemovals();
    }
  }

  /** The first loop is short enough for the processor to fetch all its slots at once. */
  void finishRemovals() {
    for (int i = 0; i < leavingCount; i++) {
      int hash = hashOf(leaving[i]);
      fetched += tableOf(hash).get(hash);
    }
    for (int i = 0; i < leavingCount; i++) {
      remove(hashOf(leaving[i]), (int) leaving[i] - 1);
    }
    leavingCount = 0;
  }

  private void remove(int hash, int timer) {
    Table table = tableOf(hash);
    table.size--;
    int gap = table.seek(hash, slot(hash, timer));
    // Closes the gap with each later slot whose probe would have to cross it.
    for (int at = gap + 1; table.get(at) != EMPTY; at++) {
      if (((at - hashOf(table.get(at))) & (table.capacity - 1)) >= at - gap) {
        table.set(gap, table.get(at));
        gap = at;
      }
    }
    table.set(gap, EMPTY);
  }

  @Override
  public void close() {
    for (Table table : tables) {
      free(table.address, table.capacity);
    }
    Arrays.setAll(tables, unused -> new Table());
  }

  private Table tableOf(int hash) {
    return tables[hash >>> (Integer.SIZE - TABLE_BITS)];
  }

  private static long slot(int hash, int timer) {
    return (long) hash << Integer.SIZE | (timer + 1L);
  }

  private static int hashOf(long slot) {
    return (int) (slot >>> Integer.SIZE);
  }

  private static void free(long address, int capacity) {
    UnsafeApi.freeMemory(address);
    StateMemory.add(-(long) capacity * Long.BYTES);
  }

  /** A power of two of slots, or none before the first timer. Positions wrap around. */
  private static final class Table {
    private static final int FIRST_SLOTS = 8;

    private long address;
    private int capacity;
    private int size;

    long get(int at) {
      return UnsafeApi.getLong(addressOf(at));
    }

    void set(int at, long slot) {
      UnsafeApi.putLong(addressOf(at), slot);
    }

    int seek(int hash, long wanted) {
      int at = hash;
      while (get(at) != wanted) {
        at++;
      }
      return at;
    }

    void insert(long slot) {
      set(seek(hashOf(slot), EMPTY), slot);
    }

    void grow() {
      long oldAddress = address;
      int oldCapacity = capacity;
      long bytes = Math.max(FIRST_SLOTS, 2L * oldCapacity) * Long.BYTES;
      address = UnsafeApi.allocateMemory(bytes);
      capacity = (int) (bytes / Long.BYTES);
      UnsafeApi.setMemory(address, bytes, (byte) EMPTY);
      StateMemory.add(bytes);
      for (long at = 0; at < oldCapacity; at++) {
        long slot = UnsafeApi.getLong(oldAddress + at * Long.BYTES);
        if (slot != EMPTY) {
          insert(slot);
        }
      }
      free(oldAddress, oldCapacity);
    }

    private long addressOf(int at) {
      return address + (long) (at & (capacity - 1)) * Long.BYTES;
    }
  }
}
