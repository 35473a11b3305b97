package dev.millrace;

import java.util.Iterator;

/** See {@link DataFrame#mapPartitions}. All tasks call the same instance, at once. */
@FunctionalInterface
public interface MapPartitionsFunction {
  Iterator<Row> call(Iterator<Row> rows) throws Exception;
}
