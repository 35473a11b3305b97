package dev.millrace.internal.state;

import java.util.concurrent.atomic.AtomicLong;

/** Counts the memory off the heap that the state of all flows in this JVM has taken. */
public final class StateMemory {
  private static final AtomicLong BYTES = new AtomicLong();

  private StateMemory() {}

  public static long bytes() {
    return BYTES.get();
  }

  static void add(long bytes) {
    BYTES.addAndGet(bytes);
  }
}
