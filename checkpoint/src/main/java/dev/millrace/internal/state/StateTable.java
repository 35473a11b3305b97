package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/** An unordered map of bytes to bytes. Once warm, no method but {@link #forEach} allocates. */
public interface StateTable {
  /** The value, as a read-only view that holds until the next call on any table of this task. */
  @Nullable Bytes get(int keyGroup, Bytes key);

  /** Copies both. Neither may be a view that a table returned. */
  void put(int keyGroup, Bytes key, Bytes value);

  void remove(int keyGroup, Bytes key);

  long size();

  /** Visits every entry; for start-up and tools, not for the row path. */
  void forEach(Visitor visitor);

  /** Must not use any table of the task. */
  interface Visitor {
    void visit(int keyGroup, Bytes key, Bytes value);
  }
}
