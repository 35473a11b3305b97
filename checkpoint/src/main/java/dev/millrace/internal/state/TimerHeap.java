package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import java.util.NoSuchElementException;

/**
 * A binary heap of keys by time, off the Java heap. A timer is known by the number of its first
 * cell, and its key goes on through further cells as needed. Timers of one time that are added one
 * after another form a list, which takes one slot.
 *
 * <pre>
 * slot: | time | timer |
 * cell: | next cell | link back | later timer | key length | mark | hash | 40 bytes of key |
 * </pre>
 */
final class TimerHeap implements AutoCloseable {
  static final int CELL_BYTES = 64;

  private static final int NO_CELL = -1;
  private static final int SLOT_BYTES = 16;

  private static final int NEXT = 0;

  /** The timer before in the list; for the first, the complement of the slot's index. */
  private static final int BACK = 4;

  private static final int LATER = 8;
  private static final int KEY_LENGTH = 12;
  private static final int MARK = 16;
  private static final int HASH = 20;
  private static final int KEY = 24;
  private static final int KEY_BYTES_PER_CELL = CELL_BYTES - KEY;

  private final PagedMemory slots = new PagedMemory();
  private final PagedMemory cells = new PagedMemory();
  private int size;
  private int freeCell = NO_CELL;
  private int cellCount;
  private int newest = NO_CELL;
  private long newestTime;

  int add(long time, Bytes key) {
    int timer = takeCell();
    set(timer, KEY_LENGTH, key.length());
    int cell = timer;
    for (int at = key.offset(); cell != NO_CELL; at += KEY_BYTES_PER_CELL) {
      int left = key.end() - at;
      cells.putBytes(address(cell, KEY), key.array(), at, Math.min(left, KEY_BYTES_PER_CELL));
      int following = left > KEY_BYTES_PER_CELL ? takeCell() : NO_CELL;
      set(cell, NEXT, following);
      cell = following;
    }
    set(timer, LATER, NO_CELL);
    if (newest != NO_CELL && newestTime == time) {
      set(newest, LATER, timer);
      set(timer, BACK, newest);
    } else {
      slots.reach(slot(size));
      settle(size++, time, timer);
    }
    newest = timer;
    newestTime = time;
    return timer;
  }

  void remove(int timer) {
    int back = get(timer, BACK);
    int later = get(timer, LATER);
    if (later != NO_CELL) {
      set(later, BACK, back);
    }
    if (back >= 0) {
      set(back, LATER, later);
    } else if (later != NO_CELL) {
      slots.putInt(slot(~back) + Long.BYTES, later);
    } else if (~back != --size) {
      settle(~back, timeAt(size), timerAt(size));
    }
    if (timer == newest) {
      newest = NO_CELL;
    }
    for (int cell = timer; cell != NO_CELL; ) {
      int following = get(cell, NEXT);
      set(cell, NEXT, freeCell);
      freeCell = cell;
      cell = following;
    }
  }

  /** The owner's note on a timer. It outlasts the timer, until its cell is marked again. */
  int mark(int timer) {
    return get(timer, MARK);
  }

  void setMark(int timer, int mark) {
    set(timer, MARK, mark);
  }

  /** A second note, for an owner that has a {@link TimerIndex}. */
  int hash(int timer) {
    return get(timer, HASH);
  }

  void setHash(int timer, int hash) {
    set(timer, HASH, hash);
  }

  long firstTime() {
    return size == 0 ? TimerQueue.NONE : timeAt(0);
  }

  int first() {
    if (size == 0) {
      throw new NoSuchElementException("There is no timer");
    }
    return timerAt(0);
  }

  int keyLength(int timer) {
    return get(timer, KEY_LENGTH);
  }

  Bytes readKey(int timer, BytesBuilder target) {
    int length = keyLength(timer);
    byte[] array = target.clear().reserve(length);
    int cell = timer;
    for (int at = 0; at < length; at += KEY_BYTES_PER_CELL) {
      cells.getBytes(address(cell, KEY), array, at, Math.min(length - at, KEY_BYTES_PER_CELL));
      cell = get(cell, NEXT);
    }
    target.setLength(length);
    return target.view();
  }

  @Override
  public void close() {
    slots.close();
    cells.close();
  }

  /** Moves a timer up or down from a vacant slot to where its time belongs. */
  private void settle(int vacant, long time, int timer) {
    int index = vacant;
    while (index > 0 && timeAt((index - 1) / 2) > time) {
      int parent = (index - 1) / 2;
      place(index, timeAt(parent), timerAt(parent));
      index = parent;
    }
    while (index < size / 2) {
      int child = 2 * index + 1;
      if (child + 1 < size && timeAt(child + 1) < timeAt(child)) {
        child++;
      }
      if (timeAt(child) >= time) {
        break;
      }
      place(index, timeAt(child), timerAt(child));
      index = child;
    }
    place(index, time, timer);
  }

  private void place(int index, long time, int timer) {
    slots.putLong(slot(index), time);
    slots.putInt(slot(index) + Long.BYTES, timer);
    set(timer, BACK, ~index);
  }

  private long timeAt(int index) {
    return slots.getLong(slot(index));
  }

  private int timerAt(int index) {
    return slots.getInt(slot(index) + Long.BYTES);
  }

  private int takeCell() {
    int cell = freeCell;
    if (cell != NO_CELL) {
      freeCell = get(cell, NEXT);
      return cell;
    }
    cells.reach(address(cellCount, 0));
    cellCount = Math.incrementExact(cellCount);
    return cellCount - 1;
  }

  private int get(int cell, int field) {
    return cells.getInt(address(cell, field));
  }

  private void set(int cell, int field, int value) {
    cells.putInt(address(cell, field), value);
  }

  private static long address(int cell, int field) {
    return (long) cell * CELL_BYTES + field;
  }

  private static long slot(int index) {
    return (long) index * SLOT_BYTES;
  }
}
