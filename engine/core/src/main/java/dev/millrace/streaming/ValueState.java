package dev.millrace.streaming;

import org.jspecify.annotations.Nullable;

/** One value for each key. */
public interface ValueState<T> {
  boolean exists();

  /** A copy of the value; null if there is none or it has expired. */
  @Nullable T get();

  /** Replaces the value, and restarts its TTL. */
  void update(T value);

  void clear();
}
