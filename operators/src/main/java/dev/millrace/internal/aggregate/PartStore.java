package dev.millrace.internal.aggregate;

import dev.millrace.internal.row.Value;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a growing part in small entries on a {@link Shelf}. The cell holds only a handle, which
 * changes whenever the part does. A null handle stands for no rows. Results hold until the next
 * call.
 */
public interface PartStore {
  /** Comes before each {@link #add}, writes nothing, and throws whatever adding would. */
  default void prepare(@Nullable Value handle, Value partial) {}

  /** Takes in a later partial result, and gives the new handle. */
  Value add(@Nullable Value handle, Value partial);

  /** The whole partial result, as the part's {@link Combiner} takes it. */
  Value read(Value handle);

  /** As much of the partial result as the aggregate's result needs. */
  default Value readForResult(Value handle) {
    return read(handle);
  }

  void remove(Value handle);
}
