package dev.millrace.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.DataFrame;
import dev.millrace.TestFlows;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.physical.FlowPlan;
import dev.millrace.internal.physical.Stage;
import dev.millrace.internal.planner.FlowConf;
import dev.millrace.internal.planner.Planner;
import dev.millrace.internal.runtime.SimulatedQuery.Event;
import dev.millrace.internal.runtime.task.Task;
import dev.millrace.internal.storage.Location;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The life of one flow, all drawn from a seed: its input, a series of runs that each end badly, and
 * a last run without faults. Odd seeds write exactly-once.
 */
final class Scenario implements AutoCloseable {
  private static final int RUNS = 10;
  private static final int PARTITIONS = 3;
  private static final int MOST_STEPS_TO_FINISH = 200_000;
  private static final String FOREVER = "50000 days";
  private static final Set<String> PASSING = Set.of("CHECKPOINT_IO", "SINK_AWAY");
  private static final Set<String> DAMAGE =
      Set.of("CHECKPOINT_DAMAGED", "CHECKPOINT_BEHIND_OUTPUT");

  private final SimulatedQuery query;
  private final DataFrame rows;
  private final long seed;
  private final Random random;
  private final Path scratch;
  private final Consumer<List<Task>> afterStep;
  private final Faults faults = new Faults();
  private final Topic topic = new Topic(PARTITIONS);
  private final SimulatedStorage storage;
  private final SimulatedSink sink;
  private final List<Event> events = new ArrayList<>();
  private final List<String> endings = new ArrayList<>();
  private @Nullable Simulation flow;
  private @Nullable FlowPlan plan;
  private int second = 1_000;
  private boolean everDamaged;

  Scenario(SimulatedQuery query, long seed, Path scratch, Consumer<List<Task>> afterStep) {
    this.query = query;
    this.rows = query.rows();
    this.seed = seed;
    // Neighbouring seeds would give Random similar first numbers.
    this.random = new Random(new SplittableRandom(seed).nextLong() + query.name().hashCode());
    this.scratch = scratch;
    this.afterStep = afterStep;
    this.storage = new SimulatedStorage(faults, scratch);
    this.sink = new SimulatedSink(faults, isExactlyOnce());
  }

  /** Throws an AssertionError that names the seed, unless the output is the model's. */
  void play() {
    try {
      for (int run = 0; run < RUNS; run++) {
        // The last few meet their faults while the end of the input closes every window.
        endings.add(runIntoTrouble(run < RUNS - 2));
      }
      finish();
      compare();
    } catch (RuntimeException | AssertionError failure) {
      throw new AssertionError(
          "%s failed with seed %d (repeat it with -Dsimulation.seed=%2$d): %s%nIts runs ended so: %s"
              .formatted(query, seed, failure, endings),
          failure);
    }
  }

  /** How each run ended. */
  List<String> endings() {
    return List.copyOf(endings);
  }

  List<String> output() {
    return sink.rows();
  }

  @Override
  public void close() {
    if (flow != null) {
      flow.close();
      flow = null;
    }
  }

  private boolean isExactlyOnce() {
    return seed % 2 != 0;
  }

  private String runIntoTrouble(boolean continuous) {
    if (flow == null && random.nextInt(10) == 0) {
      everDamaged |= storage.damage(random);
    }
    faults.disarm();
    if (random.nextInt(3) == 0) {
      faults.arm(random);
    }
    String phase = "recovering: ";
    try {
      Simulation running = start(continuous);
      phase = "running: ";
      if (!faults.hasStruck() && random.nextInt(4) > 0) {
        faults.arm(random);
      }
      drive(running, continuous);
      String ending =
          faults.hasKilled()
              ? faults.describe()
              : running.isFinished() ? "stopped" : "KILL between steps";
      close();
      return phase + ending;
    } catch (MillraceException fault) {
      if (DAMAGE.contains(fault.getErrorClass()) && storage.repair()) {
        close();
        return phase + fault.getErrorClass();
      }
      if (!faults.hasStruck() || !PASSING.contains(fault.getErrorClass())) {
        throw fault;
      }
      if (faults.hasKilled()) {
        close(); // Any other fault leaves the process alive, to restart on the same store.
      }
      return phase + faults.describe();
    }
  }

  private Simulation start(boolean continuous) {
    if (flow == null || plan == null || plan.settings().continuous() != continuous) {
      plan = plan(continuous);
    }
    if (flow == null) {
      flow = new Simulation(plan, random.nextLong(), Simulation.START, storage.openStore());
    } else {
      flow.restart(plan);
    }
    assertThat(topic.wentBack() && !everDamaged).as("a durable checkpoint was lost").isFalse();
    return flow;
  }

  private void drive(Simulation running, boolean continuous) {
    int bursts = 1 + random.nextInt(40);
    int stopAt = random.nextInt(5) == 0 ? bursts / 2 : -1;
    for (int burst = 0; burst < bursts && !running.isFinished(); burst++) {
      for (int i = continuous ? random.nextInt(5) : 0; i > 0; i--) {
        send();
      }
      if (burst == stopAt) {
        running.requests().stop();
      }
      // A task that stands still lets the rings fill, and barriers arrive far apart.
      int stalled = random.nextInt(2 * running.tasks().size());
      running.pause(task -> task == stalled);
      for (int i = random.nextInt(20 * running.tasks().size()); i > 0; i--) {
        step(running);
        if (faults.hasKilled()) {
          return;
        }
      }
      running.tick(Duration.ofMillis(random.nextInt(500)));
    }
  }

  private void step(Simulation running) {
    running.stepAtRandom(1);
    afterStep.accept(running.tasks());
    if (random.nextInt(8) == 0) {
      sink.acknowledge(random);
    }
  }

  private void send() {
    second += random.nextInt(2);
    Event event =
        new Event(
            "e" + events.size(),
            "k" + random.nextInt(6),
            second - random.nextInt(SimulatedQuery.DELAY_SECONDS));
    if (!events.isEmpty() && random.nextInt(6) == 0) {
      Event earlier = events.get(Math.max(0, events.size() - 1 - random.nextInt(8)));
      event = earlier.second() > second - SimulatedQuery.DELAY_SECONDS ? earlier : event;
    }
    events.add(event);
    long micros = event.second() * 1_000_000L;
    topic.send(random.nextInt(PARTITIONS), event.key(), micros, micros, event.id().getBytes(UTF_8));
  }

  private void finish() {
    faults.disarm();
    storage.repair();
    Simulation running = start(false);
    running.pause(task -> false);
    for (int steps = 0; steps < MOST_STEPS_TO_FINISH && !running.isFinished(); steps++) {
      step(running);
    }
    assertThat(running.isFinished()).as("the flow ends, with no deadlock").isTrue();
  }

  private void compare() {
    List<String> expected = query.model(events).toList();
    List<String> missing = new ArrayList<>(expected);
    List<String> surplus = new ArrayList<>(sink.rows());
    surplus.removeIf(missing::remove);
    if (!isExactlyOnce()) {
      surplus.removeAll(expected);
    }
    if (!missing.isEmpty() || !surplus.isEmpty()) {
      throw new AssertionError(
          "The output lacks %s and should not hold %s".formatted(missing, surplus));
    }
  }

  /** Every process has a parallelism of its own. */
  private FlowPlan plan(boolean continuous) {
    Map<String, String> conf =
        Map.of(
            FlowConf.OUTPUT_MODE,
            query.outputMode(),
            FlowConf.TRIGGER_INTERVAL,
            "1 second",
            "spark.sql.shuffle.partitions",
            String.valueOf(1 + random.nextInt(3)),
            "millrace.over.emit",
            "watermark",
            "millrace.idleTimeout",
            FOREVER);
    int readers = 1 + random.nextInt(PARTITIONS);
    FlowPlan planned =
        Planner.plan(
            TestFlows.define(rows, sink, conf, Location.of(scratch), continuous),
            source -> readers);
    return planned.withStages(
        planned.stages().stream()
            .map(
                stage ->
                    stage instanceof Stage.Reading reading
                        ? new Stage.Reading(
                            reading.sourceName(),
                            topic,
                            reading.usedColumns(),
                            readers,
                            reading.steps())
                        : stage)
            .toList());
  }
}
