package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;

/**
 * Timers in a heap, with a table that finds each in it. A timer is logged as an entry whose key is
 * its time and key, and whose value is empty.
 */
public final class Timers implements TimerQueue, LiveState {
  private final TimerHeap heap = new TimerHeap();
  private final CachedTable timerByKey;
  private final StoredKey storedKeys;

  private final Bytes empty = new Bytes();
  private final BytesBuilder address = new BytesBuilder();
  private final BytesBuilder peeked = new BytesBuilder();
  private final BytesBuilder polled = new BytesBuilder();
  private final Bytes polledKey = new Bytes();

  public Timers(Sizing sizing, ChangeSink log) {
    this.timerByKey =
        new CachedTable(sizing, (key, timer) -> log.accept(key, timer == null ? null : empty));
    this.storedKeys = new StoredKey(sizing.range());
  }

  @Override
  public void register(int keyGroup, long time, Bytes key) {
    Bytes storedKey = storedKeys.ofTimer(keyGroup, time, key);
    if (timerByKey.read(storedKey) == null) {
      timerByKey.write(storedKey, addToHeap(storedKey));
    }
  }

  @Override
  public void delete(int keyGroup, long time, Bytes key) {
    Bytes storedKey = storedKeys.ofTimer(keyGroup, time, key);
    Bytes timer = timerByKey.read(storedKey);
    if (timer != null) {
      remove((int) LittleEndian.getLong(timer.array(), timer.offset()), storedKey);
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
    int timer = heap.first();
    Bytes storedKey = heap.readKey(timer, polled);
    remove(timer, storedKey);
    return StoredKey.timerKey(storedKey, polledKey);
  }

  @Override
  public void restore(Bytes storedKey, Bytes value) {
    timerByKey.restore(storedKey, addToHeap(storedKey));
  }

  @Override
  public void flush() {
    timerByKey.flush();
  }

  @Override
  public long size() {
    return timerByKey.size();
  }

  @Override
  public long bytes() {
    return timerByKey.bytes();
  }

  @Override
  public void close() {
    heap.close();
    timerByKey.close();
  }

  private Bytes addToHeap(Bytes storedKey) {
    return address.clear().putLong(heap.add(StoredKey.timerTime(storedKey), storedKey)).view();
  }

  private void remove(int timer, Bytes storedKey) {
    heap.remove(timer);
    timerByKey.delete(storedKey);
  }
}
