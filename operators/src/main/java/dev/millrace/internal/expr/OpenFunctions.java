package dev.millrace.internal.expr;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.types.StructType;
import java.util.IdentityHashMap;

/** The user's functions that one task has opened. All calls of a function share its instance. */
public final class OpenFunctions implements AutoCloseable {
  private final IdentityHashMap<UserFunction, UserFunction.Instance> instances =
      new IdentityHashMap<>();

  public UserFunction.Caller bind(Call call) {
    return instances
        .computeIfAbsent(requireNonNull(call.kernel().user()), UserFunction::open)
        .bind((StructType) call.arguments().get(0).type(), call.zone());
  }

  /** Closes them all, and then throws the first fault. */
  @Override
  public void close() {
    RuntimeException first = null;
    for (UserFunction.Instance instance : instances.values()) {
      try {
        instance.close();
      } catch (RuntimeException fault) {
        first = first == null ? fault : first;
      }
    }
    instances.clear();
    if (first != null) {
      throw first;
    }
  }
}
