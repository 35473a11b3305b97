package dev.millrace;

import dev.millrace.streaming.GroupState;
import java.util.Iterator;

/** See {@link GroupedData#flatMapGroupsWithState}. All tasks call the same instance, at once. */
@FunctionalInterface
public interface FlatMapGroupsWithStateFunction<S> {
  /** Gives the rows to write. {@code rows} has one row, or none after a timeout. */
  Iterator<Row> call(Row key, Iterator<Row> rows, GroupState<S> state) throws Exception;
}
