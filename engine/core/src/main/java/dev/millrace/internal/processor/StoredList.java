package dev.millrace.internal.processor;

import dev.millrace.internal.custom.Variable;
import dev.millrace.streaming.ListState;
import java.util.Iterator;
import java.util.List;

/** A {@link ListState} in the checkpointed store. */
record StoredList<T>(Handle handle, Variable variable, Typed<T> type) implements ListState<T> {
  @Override
  public boolean exists() {
    return handle.ofKey().members(variable).advance();
  }

  @Override
  public Iterator<T> get() {
    return new MemberIterator<>(handle, variable, at -> type.decode(at.value()));
  }

  @Override
  public void put(List<? extends T> values) {
    clear();
    appendList(values);
  }

  @Override
  public void appendValue(T value) {
    handle.ofKey().append(variable, type.encode(value));
  }

  @Override
  public void appendList(List<? extends T> values) {
    values.forEach(this::appendValue);
  }

  @Override
  public void clear() {
    handle.ofKey().clear(variable);
  }
}
