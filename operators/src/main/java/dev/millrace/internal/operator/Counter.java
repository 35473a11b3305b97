package dev.millrace.internal.operator;

import java.util.concurrent.atomic.AtomicLong;

/** A count that one thread writes, at the cost of a plain store, and any thread reads. */
public final class Counter {
  private final AtomicLong count = new AtomicLong();

  public void increment() {
    add(1);
  }

  public void add(long amount) {
    count.setOpaque(count.getPlain() + amount);
  }

  public long get() {
    return count.getOpaque();
  }
}
