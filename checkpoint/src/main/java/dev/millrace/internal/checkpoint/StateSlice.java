package dev.millrace.internal.checkpoint;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.state.StoredKey;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;

/** A copy, on the heap, of some key groups of an operator's state. All of a key is in one slice. */
public final class StateSlice {
  private final Map<String, SortedMap<Bytes, Bytes>> stored = new HashMap<>();

  StateSlice() {}

  /** The entries, by the operator's key. */
  public SortedMap<Bytes, Bytes> table(String name) {
    return entries(TaskState.TABLE + name);
  }

  /** Visits the key and the time of each timer. */
  public void forEachTimer(String name, ObjLongConsumer<Bytes> visitor) {
    forEachTimed(TaskState.TIMERS + name, visitor);
  }

  /** Visits each key with its time. */
  public void forEachExpiringKey(String name, ObjLongConsumer<Bytes> visitor) {
    forEachTimed(TaskState.KEYS + name, visitor);
  }

  private void forEachTimed(String storedName, ObjLongConsumer<Bytes> visitor) {
    for (Bytes timer : entries(storedName).keySet()) {
      visitor.accept(
          new Bytes().slice(timer, Long.BYTES, timer.length() - Long.BYTES),
          LittleEndian.getLong(timer.array(), timer.offset()));
    }
  }

  void add(String storedName, Bytes storedKey, Bytes value) {
    Bytes key =
        new Bytes()
            .slice(storedKey, StoredKey.PREFIX_BYTES, storedKey.length() - StoredKey.PREFIX_BYTES);
    entries(storedName).put(Bytes.of(key.toArray()), Bytes.of(value.toArray()));
  }

  private SortedMap<Bytes, Bytes> entries(String storedName) {
    return stored.computeIfAbsent(storedName, name -> new TreeMap<>(Bytes::compare));
  }
}
