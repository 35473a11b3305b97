package dev.millrace.streaming;

import java.util.Iterator;
import java.util.List;

/** A list for each key. Its elements are stored, read and expired one by one. */
public interface ListState<T> {
  boolean exists();

  /** The elements, oldest first. The iterator holds until the current call ends. */
  Iterator<T> get();

  /** Replaces all elements. */
  void put(List<? extends T> values);

  void appendValue(T value);

  void appendList(List<? extends T> values);

  void clear();
}
