package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;

/**
 * Timers in a heap, with a table that finds each in it. A timer is logged as an entry whose key is
 * its time and key, and whose value is empty.
 *
 * <p>A timer that is registered once never has to be found, so it is in the heap alone. While it is
 * held back from the log, its mark is the number of that change.
 */
public final class Timers implements TimerQueue, LiveState {
  private static final int KEY_OFFSET = StoredKey.PREFIX_BYTES + Long.BYTES;

  private static final int LOGGED_AT_ONCE = 32;
  private static final int IN_TABLE = -1;
  private static final int NOT_HELD = -2;

  private final TimerHeap heap = new TimerHeap();
  private final ChangeSink log;
  private final HeldChanges held;
  private final CachedTable timerByKey;
  private final StoredKey storedKeys;

  private final Bytes empty = new Bytes();
  private final BytesBuilder address = new BytesBuilder();
  private final BytesBuilder peeked = new BytesBuilder();
  private final BytesBuilder polled = new BytesBuilder();
  private final Bytes polledKey = new Bytes();
  private final BytesBuilder logged = new BytesBuilder();
  private long onceCount;
  private long onceBytes;

  public Timers(Sizing sizing, ChangeSink log) {
    this.timerByKey =
        new CachedTable(sizing, (key, timer) -> log.accept(key, timer == null ? null : empty));
    this.storedKeys = new StoredKey(sizing.range());
    this.log = log;
    this.held = new HeldChanges(sizing.cacheBytes());
  }

  @Override
  public void register(int keyGroup, long time, Bytes key) {
    Bytes storedKey = storedKeys.begin(keyGroup).putLong(time).append(key).view();
    if (timerByKey.read(storedKey) == null) {
      timerByKey.write(storedKey, addToHeap(storedKey));
    }
  }

  @Override
  public void registerOnce(int keyGroup, long time, Bytes key) {
    Bytes storedKey = storedKeys.begin(keyGroup).putLong(time).append(key).view();
    long timer = heap.add(time, storedKey);
    count(storedKey, 1);
    heap.setMark(timer, held.nextNumber());
    held.add(
        Math.toIntExact(timer / TimerHeap.CELL_BYTES),
        storedKey.length(),
        onceCount * TimerHeap.CELL_BYTES);
    for (int i = 0; i < LOGGED_AT_ONCE && held.isOverdue(); i++) {
      logOldest();
    }
  }

  @Override
  public void delete(int keyGroup, long time, Bytes key) {
    Bytes storedKey = storedKeys.begin(keyGroup).putLong(time).append(key).view();
    Bytes timer = timerByKey.read(storedKey);
    if (timer != null) {
      remove(LittleEndian.getLong(timer.array(), timer.offset()), storedKey);
    }
  }

  @Override
  public long nextTime() {
    return heap.firstTime();
  }

  @Override
  public int nextKeyGroup() {
    return StoredKey.group(heap.readKey(heap.first(), peeked).array(), 0);
  }

  @Override
  public Bytes poll() {
    long timer = heap.first();
    Bytes storedKey = heap.readKey(timer, polled);
    remove(timer, storedKey);
    return polledKey.slice(storedKey, KEY_OFFSET, storedKey.length() - KEY_OFFSET);
  }

  @Override
  public void restore(Bytes storedKey, Bytes value) {
    timerByKey.restore(storedKey, addToHeap(storedKey));
  }

  @Override
  public void flush() {
    timerByKey.flush();
    while (!held.isEmpty()) {
      logOldest();
    }
  }

  @Override
  public long size() {
    return timerByKey.size() + onceCount;
  }

  @Override
  public long bytes() {
    return timerByKey.bytes() + onceBytes;
  }

  @Override
  public void close() {
    heap.close();
    timerByKey.close();
  }

  private Bytes addToHeap(Bytes storedKey) {
    long time =
        LittleEndian.getLong(storedKey.array(), storedKey.offset() + StoredKey.PREFIX_BYTES);
    long timer = heap.add(time, storedKey);
    heap.setMark(timer, IN_TABLE);
    return address.clear().putLong(timer).view();
  }

  private void remove(long timer, Bytes storedKey) {
    int mark = heap.mark(timer);
    heap.setMark(timer, NOT_HELD);
    heap.remove(timer);
    if (mark == IN_TABLE) {
      timerByKey.delete(storedKey);
      return;
    }
    count(storedKey, -1);
    if (mark == NOT_HELD) {
      log.accept(storedKey, null);
    }
  }

  /** Counts as the table would, so that a restore does not change the figures. */
  private void count(Bytes storedKey, int sign) {
    onceCount += sign;
    onceBytes += sign * ((long) storedKey.length() + Long.BYTES);
  }

  private void logOldest() {
    int number = held.oldestNumber();
    long timer = (long) held.take() * TimerHeap.CELL_BYTES;
    if (heap.mark(timer) == number) {
      heap.setMark(timer, NOT_HELD);
      log.accept(heap.readKey(timer, logged), empty);
    }
  }
}
