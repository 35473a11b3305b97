package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import java.util.NoSuchElementException;

/**
 * A binary heap of keys by time, off the Java heap. A timer is known by the address of its first
 * cell, and its key goes on through further cells as needed. Timers of one time that are added one
 * after another form a list, which takes one slot.
 *
 * <pre>
 * slot: | time | timer |
 * cell: | next cell | link back | later timer | key length | mark | 32 bytes of key |
 * </pre>
 */
final class TimerHeap implements AutoCloseable {
  static final int CELL_BYTES = 64;

  private static final long NO_CELL = -1;
  private static final int SLOT_BYTES = 16;

  /** The timer before in the list; for the first, the complement of the slot's index. */
  private static final int BACK = 8;

  private static final int LATER = 16;
  private static final int KEY_LENGTH = 24;
  private static final int MARK = 28;
  private static final int KEY = 32;
  private static final int KEY_BYTES_PER_CELL = CELL_BYTES - KEY;

  private final PagedMemory slots = new PagedMemory();
  private final PagedMemory cells = new PagedMemory();
  private long size;
  private long freeCell = NO_CELL;
  private long cellsEnd;
  private long newest = NO_CELL;
  private long newestTime;

  long add(long time, Bytes key) {
    long timer = takeCell();
    cells.putInt(timer + KEY_LENGTH, key.length());
    long cell = timer;
    for (int at = key.offset(); cell != NO_CELL; at += KEY_BYTES_PER_CELL) {
      int left = key.end() - at;
      cells.putBytes(cell + KEY, key.array(), at, Math.min(left, KEY_BYTES_PER_CELL));
      long following = left > KEY_BYTES_PER_CELL ? takeCell() : NO_CELL;
      cells.putLong(cell, following);
      cell = following;
    }
    cells.putLong(timer + LATER, NO_CELL);
    if (newest != NO_CELL && newestTime == time) {
      cells.putLong(newest + LATER, timer);
      cells.putLong(timer + BACK, newest);
    } else {
      slots.reach(size * SLOT_BYTES);
      settle(size++, time, timer);
    }
    newest = timer;
    newestTime = time;
    return timer;
  }

  void remove(long timer) {
    long back = cells.getLong(timer + BACK);
    long later = cells.getLong(timer + LATER);
    if (later != NO_CELL) {
      cells.putLong(later + BACK, back);
    }
    if (back >= 0) {
      cells.putLong(back + LATER, later);
    } else if (later != NO_CELL) {
      slots.putLong(~back * SLOT_BYTES + Long.BYTES, later);
    } else if (~back != --size) {
      settle(~back, timeAt(size), timerAt(size));
    }
    if (timer == newest) {
      newest = NO_CELL;
    }
    for (long cell = timer; cell != NO_CELL; ) {
      long following = cells.getLong(cell);
      cells.putLong(cell, freeCell);
      freeCell = cell;
      cell = following;
    }
  }

  /** The owner's note on a timer. It outlasts the timer, until its cell is marked again. */
  int mark(long timer) {
    return cells.getInt(timer + MARK);
  }

  void setMark(long timer, int mark) {
    cells.putInt(timer + MARK, mark);
  }

  long firstTime() {
    return size == 0 ? TimerQueue.NONE : timeAt(0);
  }

  long first() {
    if (size == 0) {
      throw new NoSuchElementException("There is no timer");
    }
    return timerAt(0);
  }

  Bytes readKey(long timer, BytesBuilder target) {
    int length = cells.getInt(timer + KEY_LENGTH);
    byte[] array = target.clear().reserve(length);
    long cell = timer;
    for (int at = 0; at < length; at += KEY_BYTES_PER_CELL) {
      cells.getBytes(cell + KEY, array, at, Math.min(length - at, KEY_BYTES_PER_CELL));
      cell = cells.getLong(cell);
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
  private void settle(long vacant, long time, long timer) {
    long index = vacant;
    while (index > 0 && timeAt((index - 1) / 2) > time) {
      long parent = (index - 1) / 2;
      place(index, timeAt(parent), timerAt(parent));
      index = parent;
    }
    for (long child = 2 * index + 1; child < size; child = 2 * index + 1) {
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

  private void place(long index, long time, long timer) {
    slots.putLong(index * SLOT_BYTES, time);
    slots.putLong(index * SLOT_BYTES + Long.BYTES, timer);
    cells.putLong(timer + BACK, ~index);
  }

  private long timeAt(long index) {
    return slots.getLong(index * SLOT_BYTES);
  }

  private long timerAt(long index) {
    return slots.getLong(index * SLOT_BYTES + Long.BYTES);
  }

  private long takeCell() {
    long cell = freeCell;
    if (cell != NO_CELL) {
      freeCell = cells.getLong(cell);
      return cell;
    }
    cells.reach(cellsEnd);
    cellsEnd += CELL_BYTES;
    return cellsEnd - CELL_BYTES;
  }
}
