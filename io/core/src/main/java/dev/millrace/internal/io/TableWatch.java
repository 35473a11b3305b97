package dev.millrace.internal.io;

import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.Output;

/** A table while a flow joins with it. One thread at a time uses it, and that may block. */
public interface TableWatch extends AutoCloseable {
  /** Looks for changes, and says whether the rows may differ from those at the last look. */
  boolean update();

  /** Gives all rows, as of the last look or later. */
  void read(Counter malformedRecords, Output rows);

  @Override
  default void close() {}
}
