package dev.millrace.internal.aggregate;

import dev.millrace.internal.row.Value;

/**
 * Merges two partial results of an aggregate. It is associative, and NULL is its identity, so it
 * never sees one. It may hold scratch space, so each task has its own.
 */
public interface Combiner {
  /** May change or return either argument. The result holds until the next call. */
  Value combine(Value earlier, Value later);
}
