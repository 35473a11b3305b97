package dev.millrace.internal.io;

import dev.millrace.internal.row.Origin;

/** What a task lends to its sink writer. */
public interface WriterContext {
  /** The origin of the row being written. */
  Origin origin();

  /** Names a row's origin for an error message. Any thread may call it. */
  String describe(int split, long offset);

  /** Reports rows that the destination now has, for the latency. Any thread may call it. */
  void acknowledged(long producedMicros, int rows);

  /** Fails the flow, for a fault found off the task's thread. Any thread may call it. */
  void fail(RuntimeException fault);
}
