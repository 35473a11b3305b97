package dev.millrace.internal.processor;

import dev.millrace.internal.custom.Variable;
import dev.millrace.streaming.ValueState;
import org.jspecify.annotations.Nullable;

/** A {@link ValueState} in the checkpointed store. */
record StoredValue<T>(Handle handle, Variable variable, Typed<T> type) implements ValueState<T> {
  @Override
  public boolean exists() {
    return handle.ofKey().get(variable) != null;
  }

  @Override
  public @Nullable T get() {
    return type.decodeOrNull(handle.ofKey().get(variable));
  }

  @Override
  public void update(T value) {
    handle.ofKey().set(variable, type.encode(value));
  }

  @Override
  public void clear() {
    handle.ofKey().clear(variable);
  }
}
