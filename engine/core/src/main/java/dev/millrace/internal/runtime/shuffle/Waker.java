package dev.millrace.internal.runtime.shuffle;

import dev.millrace.internal.io.SourceReader;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Where one thread waits and others wake it. A signal before the wait ends that wait at once. */
public final class Waker {
  private static final int AWAKE = 0;
  private static final int SIGNALLED = 1;
  private static final int PARKED = 2;
  private static final int IN_READER = 3;

  private final AtomicInteger state = new AtomicInteger(AWAKE);

  // Written before the change of state that makes another thread read them.
  private @Nullable Thread parked;
  private @Nullable SourceReader reading;

  /** Costs one atomic exchange unless the owner is really waiting. */
  public void wake() {
    int before = state.getAndSet(SIGNALLED);
    if (before == PARKED) {
      LockSupport.unpark(parked);
    } else if (before == IN_READER) {
      Objects.requireNonNull(reading).wakeup();
    }
  }

  /** Spins for a signal, then parks for one. May return early. */
  public void await(long spinNanos, long timeoutNanos) {
    long spinEnd = System.nanoTime() + Math.min(spinNanos, timeoutNanos);
    while (state.get() == AWAKE && System.nanoTime() - spinEnd < 0) {
      Thread.onSpinWait();
    }
    parked = Thread.currentThread();
    if (state.compareAndSet(AWAKE, PARKED)) {
      LockSupport.parkNanos(this, timeoutNanos - spinNanos);
    }
    resume();
  }

  /** Waits inside the reader, so that either its next row or a signal ends the wait. */
  public void awaitIn(SourceReader reader, long timeoutNanos) {
    reading = reader;
    try {
      if (state.compareAndSet(AWAKE, IN_READER)) {
        reader.await(timeoutNanos);
      }
    } finally {
      resume();
    }
  }

  /**
   * An exchange, not a store: it makes visible all that was done before a signal that it erases.
   */
  private void resume() {
    state.getAndSet(AWAKE);
  }
}
