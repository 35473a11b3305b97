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

  /**
   * A short cut for a put of a value of the same length. The last call on any table of this task
   * must have been a {@link #get} on this one that found a value. Note first where that value lies:
   * this call may point the view that was returned at another.
   *
   * @return true if the caller may now overwrite the bytes of that value, until its next call;
   *     false if it has to put the new one
   */
  default boolean tryEdit() {
    return false;
  }

  /** Announces a get that comes soon after the next {@link #prefetch}. It changes no result. */
  default void expect(int keyGroup, Bytes key) {}

  /**
   * Brings the expected entries into the processor's cache. Together, that takes little longer than
   * for one alone.
   */
  default void prefetch() {}

  long size();

  /** Visits every entry; for start-up and tools, not for the row path. */
  void forEach(Visitor visitor);

  /** Must not use any table of the task. */
  interface Visitor {
    void visit(int keyGroup, Bytes key, Bytes value);
  }
}
