package dev.millrace.internal.io;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Lets a reader sleep until another thread rings. A ring that nobody waits for is kept. */
public final class Doorbell {
  private final Semaphore rings = new Semaphore(0);

  public void ring() {
    if (rings.availablePermits() == 0) {
      rings.release();
    }
  }

  /** Also returns when the thread is interrupted, which it stays. */
  public void await(long timeoutNanos) {
    try {
      if (rings.tryAcquire(timeoutNanos, TimeUnit.NANOSECONDS)) {
        rings.drainPermits();
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
