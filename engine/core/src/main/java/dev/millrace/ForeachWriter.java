package dev.millrace;

import org.jspecify.annotations.Nullable;

/**
 * Writes one task's rows; see {@link DataStreamWriter#foreach}. An epoch lasts from a row to the
 * next checkpoint, which waits for {@link #close}.
 */
@FunctionalInterface
public interface ForeachWriter {
  /**
   * Begins an epoch. Returns false to skip its rows.
   *
   * @param epochId grows with each epoch. Rows that a restart repeats come under new ids.
   */
  default boolean open(long partitionId, long epochId) throws Exception {
    return true;
  }

  void process(Row row) throws Exception;

  /** Ends an epoch. Without an error, all its rows must be delivered when this returns. */
  default void close(@Nullable Throwable errorOrNull) throws Exception {}
}
