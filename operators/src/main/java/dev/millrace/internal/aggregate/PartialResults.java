package dev.millrace.internal.aggregate;

import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Merges rows whose fields are the partial results of a list of parts. It belongs to one task. */
public final class PartialResults {
  private final Combiner[] combiners;
  private final long[] slots;
  private final RowWriter merged = new RowWriter();
  private final Value earlierValue = new Value();
  private final Value laterValue = new Value();

  public PartialResults(List<Part> parts) {
    combiners = parts.stream().map(part -> part.combiner().get()).toArray(Combiner[]::new);
    slots = new long[combiners.length];
  }

  /** What {@link #mergeSlots} found. */
  enum Slots {
    SAME,
    CHANGED,
    NOT_FIXED
  }

  /**
   * Merges without building a row, if all parts before and after are in their slots, as counts,
   * sums and extremes of numbers are. The earlier row has only the parts. Neither row is changed.
   */
  Slots mergeSlots(Row earlier, Row later) {
    int laterAt = later.size() - slots.length;
    long changes = 0;
    for (int i = 0; i < slots.length; i++) {
      if (!earlier.isFixed(i) || !later.isFixed(laterAt + i)) {
        return Slots.NOT_FIXED;
      }
      long before = earlier.getLong(i);
      Value after =
          combiners[i].combine(
              earlierValue.setLong(before), laterValue.setLong(later.getLong(laterAt + i)));
      if (!after.isFixed()) {
        return Slots.NOT_FIXED;
      }
      slots[i] = after.getLong();
      changes |= before ^ slots[i];
    }
    return changes == 0 ? Slots.SAME : Slots.CHANGED;
  }

  /** Turns the earlier row of the last {@link #mergeSlots} into the result. */
  void overwrite(Row earlier) {
    for (int i = 0; i < slots.length; i++) {
      earlier.overwrite(i, slots[i]);
    }
  }

  /**
   * Each row's last fields are its parts, and any before them are ignored. The result has only the
   * parts, holds until the next call, and cannot be an argument of it.
   *
   * @param earlier null for no rows
   */
  public Row merge(@Nullable Row earlier, Row later) {
    int count = combiners.length;
    int laterAt = later.size() - count;
    merged.start(count);
    for (int i = 0; i < count; i++) {
      Value first = earlier == null ? null : earlier.get(earlier.size() - count + i, earlierValue);
      Value second = later.get(laterAt + i, laterValue);
      if (first == null || second == null) {
        merged.set(i, first == null ? second : first);
      } else {
        merged.set(i, combiners[i].combine(first, second));
      }
    }
    return merged.finish();
  }
}
