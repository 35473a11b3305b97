package dev.millrace.internal.benchmark.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.benchmark.scratch.ScratchFolder;
import dev.millrace.internal.state.StateMemory;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** {@code benchmarks/run state}. */
@Command(
    name = "benchmarks/run state",
    description = "Measures large state on the real runtime, and checks every result.",
    showDefaultValues = true,
    scope = ScopeType.INHERIT)
public final class StateCommand {
  static final Duration RARELY = Duration.ofHours(1);
  private static final double MEGABYTE = 1e6;

  @Spec CommandSpec spec;

  @Option(
      names = "--tasks",
      defaultValue = "2",
      scope = ScopeType.INHERIT,
      description = "Tasks that hold the state.")
  int tasks;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this text.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new StateCommand()).execute(arguments));
  }

  @Command(
      name = "restore",
      description = "Sizes checkpoints, and times restores of these keys and of a tenth.")
  void restore(
      @Option(names = "--keys", defaultValue = "5000000", description = "Distinct keys.") long keys,
      @Option(names = "--rounds", defaultValue = "3", description = "Restores of each size.")
          int rounds)
      throws IOException, InterruptedException {
    requirePositive(keys / 10, rounds);
    try (ScratchFolder small = ScratchFolder.create();
        ScratchFolder large = ScratchFolder.create()) {
      header("keys", "changed keys", "bytes added", "bytes for each changed key");
      store(keys / 10, small.path());
      store(keys, large.path());
      header("round", "seconds for " + keys / 10, "seconds for " + keys, "ratio");
      for (int round = 1; round <= rounds; round++) {
        double few = Restart.seconds(keys / 10, tasks, small.path());
        double many = Restart.seconds(keys, tasks, large.path());
        row("%d | %.2f | %.2f | %.1f", round, few, many, many / few);
      }
    }
  }

  @Command(
      name = "latency",
      description = "Compares latency under checkpoints with that of a flow that keeps nothing.")
  void latency(
      @Option(names = "--keys", defaultValue = "5000000", description = "Distinct keys.") long keys,
      @Option(names = "--rate", defaultValue = "5000", description = "Records a second.") int rate,
      @Option(
              names = "--interval",
              defaultValue = "10",
              description = "Seconds between checkpoints.")
          int interval,
      @Option(
              names = "--warm-up",
              defaultValue = "10",
              description = "Seconds of load before the measured ones.")
          int warmUp,
      @Option(
              names = "--seconds",
              defaultValue = "40",
              description = "Measured seconds in each trial.")
          int seconds,
      @Option(names = "--rounds", defaultValue = "3", description = "Trials of each kind.")
          int rounds)
      throws IOException, InterruptedException {
    requirePositive(keys, rate, interval, warmUp, seconds, rounds);
    header("round", "checkpoints", "p50 ms", "p99 ms", "p99.9 ms", "max ms");
    List<String> ratios = new ArrayList<>();
    for (int round = 1; round <= rounds; round++) {
      Map<Boolean, Double> p99 = new HashMap<>();
      for (boolean stored : List.of(round % 2 == 0, round % 2 != 0)) {
        try (ScratchFolder folder = ScratchFolder.create();
            ScenarioRun run =
                new ScenarioRun(
                    Scenario.cards(keys),
                    tasks,
                    stored ? folder.path() : null,
                    stored ? Duration.ofSeconds(interval) : RARELY)) {
          run.send(keys);
          run.checkpoint();
          run.sendOnSchedule(rate, warmUp);
          long batch = run.batchId();
          Histogram nanos = run.sendOnSchedule(rate, seconds);
          p99.put(stored, millis(nanos, 99));
          row(
              "%d | %d | %.3f | %.3f | %.3f | %.3f",
              round,
              run.batchId() - batch,
              millis(nanos, 50),
              millis(nanos, 99),
              millis(nanos, 99.9),
              millis(nanos, 100));
        }
      }
      ratios.add(
          String.format(
              Locale.ROOT, "%.2f", requireNonNull(p99.get(true)) / requireNonNull(p99.get(false))));
    }
    print("\np99 with checkpoints over p99 without, by round: " + String.join(", ", ratios));
  }

  @Command(
      name = "growth",
      description = "Grows state from nothing, restarts, and checks every key again.")
  void growth(
      @Option(names = "--keys", defaultValue = "20000000", description = "Distinct keys.")
          long keys,
      @Option(
              names = "--events",
              defaultValue = "1000000",
              description = "In the frame of the one hot key.")
          long events)
      throws IOException, InterruptedException {
    requirePositive(keys, events);
    header("state", "growth s", "MB off the heap", "MB of live heap", "MB on disk", "restore s");
    grow(keys + " keys", Scenario.cards(keys), keys);
    grow("one key with " + events + " events", Scenario.hotKey(), events);
  }

  /** Ever smaller changes, so that no merge adds to the files. */
  private void store(long keys, Path location) throws IOException, InterruptedException {
    try (ScenarioRun run = new ScenarioRun(Scenario.cards(keys), tasks, location, RARELY)) {
      StateFiles before = StateFiles.NONE;
      for (long changed = keys; changed >= Math.max(1, keys / 1_000); changed /= 10) {
        run.send(changed);
        run.checkpoint();
        StateFiles after = StateFiles.in(location);
        long added = after.bytesAddedSince(before);
        row("%d | %d | %d | %.1f", keys, changed, added, (double) added / changed);
        before = after;
      }
    }
  }

  private void grow(String name, Scenario scenario, long rows)
      throws IOException, InterruptedException {
    try (ScratchFolder folder = ScratchFolder.create()) {
      long startNanos = System.nanoTime();
      double growthSeconds;
      long offHeap;
      long heap;
      try (ScenarioRun run = new ScenarioRun(scenario, tasks, folder.path(), RARELY)) {
        run.send(rows);
        run.checkpoint();
        growthSeconds = (System.nanoTime() - startNanos) / 1e9;
        offHeap = StateMemory.bytes();
        ManagementFactory.getMemoryMXBean().gc();
        heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
      }
      long disk = StateFiles.in(folder.path()).bytesAddedSince(StateFiles.NONE);
      startNanos = System.nanoTime();
      try (ScenarioRun run = new ScenarioRun(scenario, tasks, folder.path(), RARELY)) {
        double restoreSeconds = (System.nanoTime() - startNanos) / 1e9;
        run.send(Math.max(scenario.keys(), rows / 100));
        row(
            "%s | %.1f | %.0f | %.0f | %.0f | %.1f",
            name,
            growthSeconds,
            offHeap / MEGABYTE,
            heap / MEGABYTE,
            disk / MEGABYTE,
            restoreSeconds);
      }
    }
  }

  private static double millis(Histogram nanos, double percentile) {
    return nanos.getValueAtPercentile(percentile) / 1e6;
  }

  private void requirePositive(long... numbers) {
    if (tasks < 1 || LongStream.of(numbers).anyMatch(number -> number < 1)) {
      throw new ParameterException(
          spec.commandLine(),
          "Every number must be at least 1, and --keys of a restore at least 10.");
    }
  }

  private void header(String... columns) {
    print("\n| " + String.join(" | ", columns) + " |\n|" + "---|".repeat(columns.length));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void row(String format, Object... values) {
    print("| " + String.format(Locale.ROOT, format, values) + " |");
  }

  private void print(String text) {
    spec.commandLine().getOut().println(text);
    spec.commandLine().getOut().flush();
  }
}
