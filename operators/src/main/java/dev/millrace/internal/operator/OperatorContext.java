package dev.millrace.internal.operator;

import dev.millrace.internal.expr.OpenFunctions;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.state.KeyedState;
import org.jspecify.annotations.Nullable;

/** What a task lends to an operator. */
public interface OperatorContext {
  /** Only for an operator whose factory has a {@link StateSpec}. */
  KeyedState state();

  Counter counter(Metric metric);

  /** The origin of the row being worked on. */
  Origin origin();

  /** Null unless the flow has a sink for rows of this kind. */
  default @Nullable Output sideOutput(SideOutput kind) {
    return null;
  }

  /**
   * Reports that the row being worked on caused the fault and has changed no state. Returns true if
   * it went to {@link SideOutput#DEAD_LETTERS}; otherwise the caller throws the fault.
   */
  default boolean deadLetter(RuntimeException fault) {
    return false;
  }

  /**
   * Reports that the row being worked on is dropped, because the watermark has passed all that it
   * could change. A time equal to the watermark is not late.
   */
  default void dropLate(long eventTimeMicros) {
    counter(Metric.ROWS_DROPPED_BY_WATERMARK).increment();
  }

  /** The task closes them when it ends. */
  default OpenFunctions userFunctions() {
    throw new IllegalStateException("Only a task runs the user's functions");
  }

  /** The most rows in one call of a batched function. */
  default int maxBatchRows() {
    return 1;
  }

  /** The wall clock, as read at the start of the task's current step. */
  long nowMicros();
}
