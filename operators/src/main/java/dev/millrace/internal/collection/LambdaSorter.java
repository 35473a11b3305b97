package dev.millrace.internal.collection;

import static java.util.Objects.requireNonNull;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.expr.Lambda;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import org.jspecify.annotations.Nullable;

/** Scratch that sorts an array by a user's comparator. */
public final class LambdaSorter extends PositionSorter {
  private final RowWriter out = new RowWriter();
  private final Row source = new Row();
  private final Value left = new Value();
  private final Value right = new Value();
  private @Nullable Lambda comparator;

  public Row sort(Row array, Lambda compare) {
    source.wrap(array.bytes());
    comparator = compare;
    return out.start(0).addAll(array, sortPositions(array.size())).finish();
  }

  /**
   * Asks the question that Spark's sort asks, so that comparators that never answer 0 agree too.
   */
  @Override
  protected boolean overtakes(int later, int earlier) {
    Value answer =
        requireNonNull(comparator).apply(source.get(later, left), source.get(earlier, right));
    if (answer == null) {
      throw new MillraceException(
          "COMPARATOR_RETURNS_NULL",
          "The comparator of `array_sort` gave NULL. It must give a negative number, 0 or a positive number, for NULL elements too.");
    }
    return answer.getInt() < 0;
  }
}
