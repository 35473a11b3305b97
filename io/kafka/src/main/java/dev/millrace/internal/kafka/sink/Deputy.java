package dev.millrace.internal.kafka.sink;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Stands in for a task that has left work with its writer and stays away: it has no input, is held
 * up, or has ended. While the task comes by often, the deputy only watches, so no row waits for
 * another thread.
 *
 * <p>The two take turns. The deputy never waits within its turn, so the task gets one at once.
 */
final class Deputy {
  private static final long SHORTEST_PAUSE_NANOS = 500_000;
  private static final long WATCHING_PAUSE_NANOS = 2_000_000;

  /** Reached only while nothing moves, as in an outage. */
  private static final long LONGEST_PAUSE_NANOS = 20_000_000;

  /**
   * With nothing to send, metadata must still be renewed, and idle connections closed before a
   * firewall drops them.
   */
  private static final long RESTING_PAUSE_NANOS = 250_000_000;

  /** What came of a turn. */
  enum Work {
    DONE,
    MOVING,
    WAITING
  }

  /** Not a lock, since a side output's turn may begin on one thread and end on another. */
  private final Semaphore turn = new Semaphore(1);

  private final Supplier<Work> work;
  private final Thread thread = new Thread(this::run, "millrace-kafka-deputy");
  private final AtomicInteger visits = new AtomicInteger();
  private volatile boolean needed;
  private volatile boolean resting;
  private volatile boolean dismissed;

  /** {@code work} must neither wait nor throw. */
  Deputy(Supplier<Work> work) {
    this.work = work;
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  void takeTurn() {
    turn.acquireUninterruptibly();
  }

  void endTurn(boolean workLeft) {
    visits.incrementAndGet();
    needed = workLeft;
    turn.release();
    if (workLeft && resting) {
      LockSupport.unpark(thread);
    }
  }

  /** The deputy takes no further turn, but may be in one. */
  void dismiss() {
    dismissed = true;
    thread.interrupt();
  }

  private void run() {
    long pause = SHORTEST_PAUSE_NANOS;
    while (!dismissed) {
      int visitsBefore = visits.get();
      if (needed) {
        LockSupport.parkNanos(this, pause);
      } else {
        rest();
        pause = SHORTEST_PAUSE_NANOS;
        if (needed) {
          continue;
        }
      }
      if (visits.get() != visitsBefore || !turn.tryAcquire()) {
        pause = WATCHING_PAUSE_NANOS;
        continue;
      }
      try {
        Work result = dismissed ? Work.DONE : work.get();
        needed = result != Work.DONE;
        boolean slow = result == Work.WAITING;
        pause = slow ? Math.min(pause + pause / 8, LONGEST_PAUSE_NANOS) : SHORTEST_PAUSE_NANOS;
      } finally {
        turn.release();
      }
    }
  }

  private void rest() {
    resting = true;
    if (!needed) {
      LockSupport.parkNanos(this, RESTING_PAUSE_NANOS);
    }
    resting = false;
  }
}
