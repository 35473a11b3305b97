package dev.millrace.internal.io.memory;

import dev.millrace.internal.io.Doorbell;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/** A list of rows as Java values, shared by name between a program and its flows. */
public final class RowLog {
  private static final Map<String, RowLog> SOURCES = new ConcurrentHashMap<>();
  private static final Map<String, RowLog> SINKS = new ConcurrentHashMap<>();

  private final List<List<@Nullable Object>> rows = new ArrayList<>();
  private final Set<Doorbell> readers = new CopyOnWriteArraySet<>();
  private volatile int size;
  private volatile boolean ended;

  private RowLog() {}

  public static RowLog ofSource(String name) {
    return SOURCES.computeIfAbsent(name, unused -> new RowLog());
  }

  public static RowLog ofSink(String name) {
    return SINKS.computeIfAbsent(name, unused -> new RowLog());
  }

  public synchronized void append(List<? extends @Nullable Object> values) {
    if (ended) {
      throw new IllegalStateException("No row can be added to a memory source after its end.");
    }
    rows.add(Collections.unmodifiableList(new ArrayList<>(values)));
    size = rows.size();
    readers.forEach(Doorbell::ring);
  }

  public synchronized void end() {
    ended = true;
    readers.forEach(Doorbell::ring);
  }

  public synchronized List<List<@Nullable Object>> snapshot() {
    return List.copyOf(rows);
  }

  /** Frees the name; whoever asks for it next gets an empty log. */
  public void forget() {
    SOURCES.values().remove(this);
    SINKS.values().remove(this);
  }

  synchronized List<@Nullable Object> get(int index) {
    return rows.get(index);
  }

  int size() {
    return size;
  }

  boolean isEnded() {
    return ended;
  }

  void watch(Doorbell reader) {
    readers.add(reader);
  }

  void unwatch(Doorbell reader) {
    readers.remove(reader);
  }
}
