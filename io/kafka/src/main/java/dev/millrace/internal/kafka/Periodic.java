package dev.millrace.internal.kafka;

import java.time.Duration;
import org.apache.kafka.common.errors.InterruptException;

/** Repeats a chore on a daemon thread, away from the tasks. */
public final class Periodic implements AutoCloseable {
  private final Thread thread;

  private Periodic(Thread thread) {
    this.thread = thread;
  }

  public static Periodic start(String name, Duration pause, Runnable chore) {
    Thread thread = new Thread(() -> repeat(pause, chore), name);
    thread.setDaemon(true);
    thread.start();
    return new Periodic(thread);
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private static void repeat(Duration pause, Runnable chore) {
    try {
      while (true) {
        Thread.sleep(pause.toMillis());
        chore.run();
      }
    } catch (InterruptedException | InterruptException closed) {
      Thread.currentThread().interrupt();
    }
  }
}
