package dev.millrace.internal.io;

import dev.millrace.internal.row.Row;
import java.util.concurrent.CompletableFuture;

/** Writes one task's rows. One thread at a time calls it. */
public interface SinkWriter extends AutoCloseable {
  /** Copies the row. */
  void write(Row row);

  /** Sends on what is buffered, since no further row is ready now. Does not wait for it. */
  void flush();

  /**
   * Called in place of {@link #flush} while input never pauses. A writer that pays for each send
   * may gather rows for a few milliseconds more: it returns false, and one of the two is soon
   * called again.
   */
  default boolean flushIfDue() {
    flush();
    return true;
  }

  /**
   * Returns at once. The future completes when the destination has acknowledged every row written
   * so far, and fails if one of them is lost.
   */
  CompletableFuture<Void> barrier(long checkpointId);

  @Override
  void close();
}
