package dev.millrace.internal.driver;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.io.Source;
import dev.millrace.internal.io.TableSource;
import dev.millrace.internal.physical.FlowPlan;
import dev.millrace.internal.physical.Stage;
import dev.millrace.internal.planner.FlowDefinition;
import dev.millrace.internal.planner.OneRowSource;
import dev.millrace.internal.planner.Planner;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.runtime.Simulation;
import dev.millrace.internal.types.StructType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** A flow whose streams are replaced by {@link SentRows}, across crashes. */
public final class DrivenFlow implements AutoCloseable {
  private final int partitions;
  private final int sourceTasks;
  private final Random seeds;
  private final List<KeptRows<?>> sinks;

  /** A query may load one source twice, and each then gets every row. */
  private final Map<String, List<SentRows>> sources = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** What the test has done since the last checkpoint, to be done again after a crash. */
  private final List<Runnable> history = new ArrayList<>();

  private Instant checkpointTime;
  private Simulation simulation;
  private boolean closed;

  public DrivenFlow(
      FlowDefinition flow,
      List<KeptRows<?>> sinks,
      int partitions,
      int sourceTasks,
      long seed,
      Instant start) {
    this.partitions = partitions;
    this.sourceTasks = sourceTasks;
    this.seeds = new Random(seed);
    this.sinks = sinks;
    this.checkpointTime = start;
    this.simulation = new Simulation(plan(flow), seeds.nextLong(), start);
  }

  public Simulation simulation() {
    if (closed) {
      throw new IllegalStateException("The driver is closed.");
    }
    return simulation;
  }

  public Instant now() {
    return JavaValues.instant(simulation.nowMicros());
  }

  public StructType schema(String source) {
    return named(source).get(0).schema();
  }

  /** Leaves the row waiting in the source, until the simulation next steps. */
  public void add(String source, int partition, Row row) {
    if (partition < 0 || partition >= partitions) {
      throw new MillraceException(
          "INVALID_PARTITION",
          "The source `%s` has no partition %d: it has %d, numbered from 0. Call partitions(n) before start()."
              .formatted(source, partition, partitions));
    }
    act(() -> named(source).forEach(rows -> rows.add(partition, row, simulation.nowMicros())));
  }

  /** Does something that a {@link #restore} must do again. */
  public void act(Runnable action) {
    if (simulation().isFinished()) {
      throw new IllegalStateException("The input has ended. Call restore() to run the flow again.");
    }
    history.add(action);
    action.run();
  }

  public void endInput() {
    sources.values().forEach(named -> named.forEach(SentRows::end));
    checkpoint();
  }

  public void checkpoint() {
    simulation().checkpoint();
    history.clear();
    sinks.forEach(KeptRows::commit);
    checkpointTime = now();
  }

  /** Crashes, starts this flow from the last checkpoint, and replays. */
  public void restore(FlowDefinition flow) {
    close(); // Closed already if the last restore was refused.
    sinks.forEach(KeptRows::rollBack);
    simulation = new Simulation(plan(flow), seeds.nextLong(), checkpointTime);
    closed = false;
    simulation.settle();
    history.forEach(Runnable::run);
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      simulation.close();
    }
  }

  private List<SentRows> named(String source) {
    List<SentRows> found = sources.get(source);
    if (found == null) {
      throw new MillraceException(
          "UNKNOWN_SOURCE",
          "The flow reads no source `%s`. Its sources are %s; name one with readStream().name(...)."
              .formatted(source, sources.keySet()));
    }
    return found;
  }

  private FlowPlan plan(FlowDefinition flow) {
    sources.clear();
    FlowPlan plan =
        Planner.plan(flow, source -> isStream(source) ? sourceTasks : source.taskCount());
    return plan.withStages(plan.stages().stream().map(this::replaceSource).toList());
  }

  private Stage replaceSource(Stage stage) {
    if (!(stage instanceof Stage.Reading reading) || !isStream(reading.source())) {
      return stage;
    }
    String name = reading.sourceName();
    SentRows rows = new SentRows(name, reading.source().schema(), partitions, sourceTasks);
    sources.computeIfAbsent(name, unused -> new ArrayList<>()).add(rows);
    return new Stage.Reading(name, rows, reading.usedColumns(), sourceTasks, reading.steps());
  }

  private static boolean isStream(Source source) {
    return !(source instanceof TableSource || source instanceof OneRowSource);
  }
}
