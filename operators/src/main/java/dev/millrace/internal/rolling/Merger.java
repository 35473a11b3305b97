package dev.millrace.internal.rolling;

import dev.millrace.internal.aggregate.Part;
import dev.millrace.internal.aggregate.PartialResults;
import dev.millrace.internal.row.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The partial results of a run of rows, taken in from the earliest on. */
final class Merger {
  /** Two, in turns, because a merge cannot read the row that it writes. */
  private final PartialResults[] partials;

  private int turn;
  private @Nullable Row merged;

  Merger(List<Part> parts) {
    partials = new PartialResults[] {new PartialResults(parts), new PartialResults(parts)};
  }

  Merger clear() {
    merged = null;
    return this;
  }

  void add(Row later) {
    turn ^= 1;
    merged = partials[turn].merge(merged, later);
  }

  /** Null if no row was added. */
  @Nullable Row result() {
    return merged;
  }
}
