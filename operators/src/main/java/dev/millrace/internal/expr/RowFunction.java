package dev.millrace.internal.expr;

import dev.millrace.internal.row.Row;
import org.jspecify.annotations.Nullable;

/** A compiled {@link Program}. It holds scratch space, so each task has its own. */
public interface RowFunction {
  /** The outputs, valid until the next call and while the input is; null if a filter dropped it. */
  @Nullable Row apply(Row input);
}
