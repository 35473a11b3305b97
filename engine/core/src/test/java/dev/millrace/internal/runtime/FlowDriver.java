package dev.millrace.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.checkpoint.CheckpointStore;
import dev.millrace.internal.physical.FlowPlan;
import dev.millrace.internal.runtime.shuffle.RingSize;
import dev.millrace.internal.runtime.task.Task;
import dev.millrace.internal.runtime.time.FlowClock;
import dev.millrace.streaming.StreamingQueryProgress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Runs a flow's real tasks on the calling thread, on a clock that the test moves. The seed picks
 * who steps next, and tiny rings force back-pressure. Closing it is a crash: nothing is saved.
 */
final class FlowDriver implements FlowClock, AutoCloseable {
  private static final RingSize TINY_RINGS = new RingSize(2, 128);
  private static final long START_MICROS =
      Instant.parse("2026-01-08T10:00:00Z").toEpochMilli() * 1_000;

  private final Random random;
  private final CheckpointStore store;
  private final Requests requests = new Requests();
  private final Queue<Runnable> publications = new ArrayDeque<>();
  private final List<StreamingQueryProgress> progress = new ArrayList<>();
  private final Execution execution;
  private IntPredicate paused = task -> false;
  private long nanos;

  FlowDriver(FlowPlan plan, long seed) {
    random = new Random(seed);
    store = CheckpointStore.open(plan.settings().checkpointLocation());
    execution =
        new Execution(
            plan,
            new Environment(
                this,
                store,
                TINY_RINGS,
                publications::add,
                requests,
                figures -> progress.add(figures.build())));
  }

  @Override
  public long nowMicros() {
    return START_MICROS + nanos / 1_000;
  }

  @Override
  public long nanos() {
    return nanos;
  }

  Requests requests() {
    return requests;
  }

  boolean isFinished() {
    return execution.coordinator().isFinished();
  }

  /** Keeps the tasks of these numbers from stepping, as a blocked sink or a busy machine would. */
  void pause(IntPredicate tasks) {
    paused = tasks;
  }

  /** Moves the clock without a step. */
  void tick(Duration time) {
    nanos += time.toNanos();
  }

  void stepAtRandom(int steps) {
    for (int i = 0; i < steps; i++) {
      step(random.nextInt(actors()));
    }
  }

  /** Steps until nobody has anything to do. */
  void settle() {
    List<Integer> order = new ArrayList<>(IntStream.range(0, actors()).boxed().toList());
    // A step that only moves a buffer into a ring reports no work, so one quiet round is too few.
    for (int quietRounds = 0; quietRounds < 3; ) {
      Collections.shuffle(order, random);
      quietRounds = order.stream().mapToInt(this::step).sum() == 0 ? quietRounds + 1 : 0;
    }
  }

  /** Settles, lets the time pass, and settles again. */
  void pass(Duration time) {
    settle();
    tick(time);
    settle();
  }

  void stop() {
    requests.stop();
    settle();
    assertThat(isFinished()).isTrue();
  }

  /** Lets time pass until the next report, and returns it. */
  StreamingQueryProgress report() {
    pass(TestPlan.PROGRESS_INTERVAL);
    return progress.get(progress.size() - 1);
  }

  List<StreamingQueryProgress> reports() {
    return List.copyOf(progress);
  }

  private int actors() {
    return execution.tasks().size() + 2;
  }

  private int step(int actor) {
    List<Task> tasks = execution.tasks();
    if (actor < tasks.size()) {
      return paused.test(actor) || tasks.get(actor).isDone() ? 0 : tasks.get(actor).step();
    }
    if (actor == tasks.size()) {
      return execution.coordinator().step();
    }
    if (publications.isEmpty()) {
      return 0;
    }
    publications.remove().run();
    return 1;
  }

  @Override
  public void close() {
    execution.close();
    store.close();
  }
}
