package dev.millrace.internal.runtime;

import dev.millrace.internal.physical.FlowSettings;
import dev.millrace.internal.runtime.task.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import net.openhft.affinity.Affinity;

/** Gives each task a thread, and decides where it runs and how it waits. */
final class TaskThreads {
  private static final long SHARED_SPIN_NANOS = 1_000;

  /** About what parking and waking again would cost a row. */
  private static final long PINNED_SPIN_NANOS = 30_000;

  private static final Duration JOIN_TIMEOUT = Duration.ofSeconds(10);

  private final List<Thread> threads = new ArrayList<>();
  private final List<Integer> cpus = new ArrayList<>();
  private final Execution execution;
  private final boolean pinned;
  private final boolean neverParks;
  private volatile boolean cancelled;

  TaskThreads(Execution execution, FlowSettings settings, boolean pinned) {
    this.execution = execution;
    this.pinned = pinned;
    this.neverParks = settings.waiting() == FlowSettings.Waiting.SPIN;
  }

  void start(String flowName) {
    for (Task task : execution.tasks()) {
      OptionalInt cpu = pinned ? OptionalInt.of(Cores.take()) : OptionalInt.empty();
      cpu.ifPresent(cpus::add);
      Thread thread =
          new Thread(() -> run(task, cpu), "millrace-" + flowName + "-task-" + threads.size());
      thread.setDaemon(true);
      threads.add(thread);
      thread.start();
    }
  }

  private void run(Task task, OptionalInt cpu) {
    try {
      cpu.ifPresent(Affinity::setAffinity);
      long spinNanos = pinned ? PINNED_SPIN_NANOS : SHARED_SPIN_NANOS;
      while (!cancelled && !task.isDone()) {
        if (task.step() > 0 || task.isDone()) {
          continue;
        }
        if (neverParks) {
          Thread.onSpinWait();
        } else {
          task.await(spinNanos);
        }
      }
    } catch (Throwable fault) {
      execution.coordinator().onFault(fault);
    }
  }

  /** Ends the threads, interrupting those with work left, and says whether all have ended. */
  boolean stop() throws InterruptedException {
    cancelled = true;
    for (int i = 0; i < threads.size(); i++) {
      Task task = execution.tasks().get(i);
      task.wake();
      if (!execution.coordinator().isFinished()) {
        threads.get(i).interrupt();
      }
    }
    cpus.forEach(Cores::release);
    long deadlineNanos = System.nanoTime() + JOIN_TIMEOUT.toNanos();
    for (Thread thread : threads) {
      TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
    }
    return threads.stream().noneMatch(Thread::isAlive);
  }
}
