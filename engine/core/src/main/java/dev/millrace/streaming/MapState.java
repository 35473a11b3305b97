package dev.millrace.streaming;

import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A map for each key. Its entries are stored, read and expired one by one. Iterators go in the
 * order of insertion and hold until the current call ends; the map may be changed meanwhile.
 */
public interface MapState<K, V> {
  boolean exists();

  /** A copy of the value; null if there is none or it has expired. */
  @Nullable V getValue(K key);

  boolean containsKey(K key);

  /** Adds or replaces an entry, and restarts its TTL. */
  void updateValue(K key, V value);

  Iterator<Map.Entry<K, V>> iterator();

  Iterator<K> keys();

  Iterator<V> values();

  void removeKey(K key);

  void clear();
}
