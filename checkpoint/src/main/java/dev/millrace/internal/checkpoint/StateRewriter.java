package dev.millrace.internal.checkpoint;

import dev.millrace.internal.bytes.Bytes;
import java.util.Map;
import java.util.function.BiConsumer;

/** Knows where an operator's tables hold the fields of its {@link StateLayout}. */
public interface StateRewriter {
  /** For a layout without fields. */
  StateRewriter NONE = (group, origins) -> Map.of();

  /**
   * What to do to each table, by its name, when the fields of a group have changed.
   *
   * @param origins for each place in a new row, the place in a stored row, or -1 if it is new
   */
  Map<String, Rewrite> rewrites(String group, int[] origins);

  /** Turns a stored entry into any number of entries of the same key group. */
  interface Rewrite {
    /** Removes the table, and the timers of the same name, unread. */
    Rewrite DROP = (key, value, into) -> {};

    void apply(Bytes key, Bytes value, BiConsumer<Bytes, Bytes> into);
  }
}
