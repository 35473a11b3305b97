package dev.millrace.internal.operator;

import java.util.Optional;

/** An operator as planned: compiled once, then created for each task. */
public interface OperatorFactory {
  Operator create(OperatorContext context, Output output);

  /** One line for {@code explain}. */
  String describe();

  /** Present for an operator that keeps state. */
  default Optional<StateSpec> state() {
    return Optional.empty();
  }
}
