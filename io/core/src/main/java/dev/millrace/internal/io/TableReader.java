package dev.millrace.internal.io;

import dev.millrace.internal.row.Row;
import org.jspecify.annotations.Nullable;

/** One reading of a table, by one thread. It may block. */
public interface TableReader extends AutoCloseable {
  /** The next row, valid until the next call; null at the end. */
  @Nullable Row next();

  /** Where the last row came from, as a number that {@link #place} understands. */
  long offset();

  /** Finds the record at an offset. Any thread may call it. */
  RecordPlace place(long offset);

  @Override
  void close();
}
