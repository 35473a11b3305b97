package dev.millrace.streaming;

import java.time.Duration;
import java.util.Iterator;

/**
 * Gives a processor its state variables, in {@code init}, and the timers of the current key.
 *
 * <p>A variable's type is a boxed primitive, {@code String}, {@code byte[]}, {@code BigDecimal},
 * {@code Instant}, {@code LocalDate}, {@code LocalDateTime}, {@code Duration}, an enum, or a record
 * of those and of lists and maps of them. A TTL runs on the wall clock from an entry's last update;
 * {@link Duration#ZERO} means none.
 */
public interface StatefulProcessorHandle {
  default <T> ValueState<T> getValueState(String name, Class<T> type) {
    return getValueState(name, type, Duration.ZERO);
  }

  <T> ValueState<T> getValueState(String name, Class<T> type, Duration ttl);

  default <T> ListState<T> getListState(String name, Class<T> type) {
    return getListState(name, type, Duration.ZERO);
  }

  <T> ListState<T> getListState(String name, Class<T> type, Duration ttl);

  default <K, V> MapState<K, V> getMapState(String name, Class<K> keyType, Class<V> valueType) {
    return getMapState(name, keyType, valueType, Duration.ZERO);
  }

  <K, V> MapState<K, V> getMapState(
      String name, Class<K> keyType, Class<V> valueType, Duration ttl);

  /** In {@code init}: frees what earlier runs stored in a variable that is no longer used. */
  void deleteIfExists(String name);

  /** A key has at most one timer for each millisecond. */
  void registerTimer(long expiryTimestampMs);

  void deleteTimer(long expiryTimestampMs);

  /** The current key's timers, earliest first. */
  Iterator<Long> listTimers();
}
