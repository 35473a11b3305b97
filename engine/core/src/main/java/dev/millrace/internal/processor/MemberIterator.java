package dev.millrace.internal.processor;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.custom.Members;
import dev.millrace.internal.custom.Variable;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;

/** Reads a list or a map from the store as it is walked. */
final class MemberIterator<T> implements Iterator<T> {
  private final Handle handle;
  private final long call;
  private final Members members;
  private final Function<Members, T> read;
  private boolean ready;

  MemberIterator(Handle handle, Variable variable, Function<Members, T> read) {
    this.handle = handle;
    this.call = handle.currentCall();
    this.members = handle.ofKey().members(variable);
    this.read = read;
  }

  @Override
  public boolean hasNext() {
    if (handle.currentCall() != call) {
      throw new MillraceException(
          "STATEFUL_PROCESSOR_CANNOT_PERFORM_OPERATION_WITH_INVALID_HANDLE_STATE",
          "An iterator over state was kept past the call that made it. Ask the state for a new one.");
    }
    ready = ready || members.advance();
    return ready;
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    ready = false;
    return read.apply(members);
  }
}
