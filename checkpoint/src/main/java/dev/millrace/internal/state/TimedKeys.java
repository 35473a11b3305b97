package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;

/**
 * Keys in a heap by time, with an index that finds each in it, both off the Java heap. A key is
 * logged as a timer is. While it is held back from the log, its mark is the number of that change.
 */
public final class TimedKeys implements ExpiringKeys, LiveState {
  private static final int LOGGED_AT_ONCE = 32;
  private static final int LOGGED = -1;

  private final TimerHeap heap = new TimerHeap();
  private final TimerIndex index = new TimerIndex();
  private final ChangeSink log;
  private final HeldChanges held;
  private final StoredKey storedKeys;

  private final Bytes empty = new Bytes();
  private final BytesBuilder read = new BytesBuilder();
  private final Bytes keyView = new Bytes();
  private long size;
  private long bytes;

  public TimedKeys(Sizing sizing, ChangeSink log) {
    this.storedKeys = new StoredKey(sizing.range());
    this.log = log;
    this.held = new HeldChanges(sizing.cacheBytes());
  }

  @Override
  public boolean add(Bytes key, long time) {
    long hash = KeyGroups.hash(key);
    Bytes storedKey = storedKeys.ofTimer(KeyGroups.ofHash(hash), time, key);
    for (int timer = index.first((int) hash);
        timer != TimerIndex.MISSING;
        timer = index.next((int) hash)) {
      if (StoredKey.timerKey(heap.readKey(timer, read), keyView).contentEquals(key)) {
        return false;
      }
    }
    int timer = insert((int) hash, time, storedKey, held.nextNumber());
    held.add(timer, storedKey.length(), size * TimerHeap.CELL_BYTES);
    for (int i = 0; i < LOGGED_AT_ONCE && held.isOverdue(); i++) {
      logOldest();
    }
    return true;
  }

  @Override
  public int removeBefore(long time, int most) {
    int removed = 0;
    for (; removed < most && heap.firstTime() < time; removed++) {
      int timer = heap.first();
      if (heap.mark(timer) == LOGGED) {
        log.accept(heap.readKey(timer, read), null);
      }
      heap.setMark(timer, LOGGED);
      size--;
      bytes -= heap.keyLength(timer);
      index.removeSoon(heap.hash(timer), timer);
      heap.remove(timer);
    }
    index.finishRemovals();
    return removed;
  }

  @Override
  public void restore(Bytes storedKey, Bytes value) {
    int hash = (int) KeyGroups.hash(StoredKey.timerKey(storedKey, keyView));
    insert(hash, StoredKey.timerTime(storedKey), storedKey, LOGGED);
  }

  @Override
  public void flush() {
    while (!held.isEmpty()) {
      logOldest();
    }
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public void close() {
    heap.close();
    index.close();
  }

  private int insert(int hash, long time, Bytes storedKey, int mark) {
    int timer = heap.add(time, storedKey);
    heap.setMark(timer, mark);
    heap.setHash(timer, hash);
    index.add(hash, timer);
    size++;
    bytes += storedKey.length();
    return timer;
  }

  private void logOldest() {
    int number = held.oldestNumber();
    int timer = held.take();
    if (heap.mark(timer) == number) {
      heap.setMark(timer, LOGGED);
      log.accept(heap.readKey(timer, read), empty);
    }
  }
}
