package dev.millrace.internal.operator;

import dev.millrace.internal.row.Origin;
import dev.millrace.internal.state.KeyedState;

/** What a task lends to an operator. */
public interface OperatorContext {
  /** Only for an operator whose factory has a {@link StateSpec}. */
  KeyedState state();

  Counter counter(Metric metric);

  /** The origin of the row being worked on. */
  Origin origin();

  /** The wall clock, as read at the start of the task's current step. */
  long nowMicros();
}
