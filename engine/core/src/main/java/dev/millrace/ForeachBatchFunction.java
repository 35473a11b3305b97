package dev.millrace;

import java.util.List;

/** See {@link DataStreamWriter#foreachBatch}. A flow makes one call at a time. */
@FunctionalInterface
public interface ForeachBatchFunction {
  /**
   * Returns once the rows are delivered.
   *
   * @param batchId grows with each call. Rows that a restart repeats come under new ids.
   */
  void call(List<Row> rows, long batchId) throws Exception;
}
