package dev.millrace.internal.io;

import dev.millrace.internal.row.RowWriter;
import java.util.Map;

/** Reads one task's share of a source. Only {@link #wakeup} may be called by another thread. */
public interface SourceReader extends AutoCloseable {
  /** Emits up to {@code maxRows} rows that are ready and returns how many. Never waits. */
  int poll(int maxRows);

  /** Waits until rows may be ready, {@link #wakeup} is called or the time is up. Emits nothing. */
  void await(long timeoutNanos);

  /** Ends the current {@link #await}, or else the next one. */
  void wakeup();

  /**
   * Sets the fields of a {@link RawRecord} to the record that is being handed to the context.
   * Called only during that call, and seldom.
   */
  default void copyRecord(RowWriter into) {}

  /** Whether every row that this reader will ever give has been emitted. */
  boolean isEnded();

  /** For each of this reader's splits, the position after the rows emitted so far. */
  Map<String, String> positions();

  @Override
  void close();
}
