package dev.millrace.internal.io;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.row.Origin;

/** What a task lends to its sink writer. */
public interface WriterContext {
  /** The origin of the row being written. */
  Origin origin();

  /** Names a row's origin for an error message. Any thread may call it. */
  String describe(int split, long offset);

  /** Reports rows that the destination now has, for the latency. Any thread may call it. */
  void acknowledged(long producedMicros, int rows);

  /**
   * Reports a row that the destination can never take, before the barrier after that row completes.
   * Returns true if it became a dead letter; otherwise it is a fault of the flow. Any thread may
   * call it.
   */
  default boolean deadLetterOutput(int split, long offset, MillraceException fault) {
    return false;
  }

  /** Fails the flow, for a fault found off the task's thread. Any thread may call it. */
  void fail(RuntimeException fault);
}
