package dev.millrace.internal.benchmark.latency;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.benchmark.engine.Engine;
import dev.millrace.internal.benchmark.engine.Floor;
import dev.millrace.internal.benchmark.scratch.ScratchFolder;
import dev.millrace.internal.benchmark.workload.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code benchmarks/run latency}. */
@Command(
    name = "benchmarks/run latency",
    description = "Measures Kafka to Kafka for each engine, in turns, on one local broker.",
    showDefaultValues = true,
    sortOptions = false)
public final class LatencyCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(
      names = "--engines",
      split = ",",
      defaultValue = "floor,millrace",
      description = "The first is the baseline of the ratios.")
  List<String> engineNames;

  @Option(
      names = "--workload",
      defaultValue = "grouped-sum",
      description = "The job that each engine does.")
  String workloadName;

  @Option(names = "--rate", defaultValue = "5000", description = "Records a second.")
  int rate;

  @Option(names = "--users", defaultValue = "10000", description = "Distinct keys.")
  int users;

  @Option(names = "--partitions", defaultValue = "2", description = "Of each topic.")
  int partitions;

  @Option(
      names = "--warm-up",
      defaultValue = "60",
      description = "Seconds of load before the measured ones.")
  int warmUpSeconds;

  @Option(names = "--seconds", defaultValue = "20", description = "Measured seconds in each trial.")
  int measuredSeconds;

  @Option(names = "--rounds", defaultValue = "3", description = "Trials of each engine.")
  int rounds;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this text.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new LatencyCommand()).execute(arguments));
  }

  @Override
  public Integer call() throws InterruptedException, ExecutionException {
    if (IntStream.of(rate, users, partitions, measuredSeconds, rounds).anyMatch(value -> value < 1)
        || warmUpSeconds < 0) {
      throw new ParameterException(
          spec.commandLine(), "Every number must be at least 1; --warm-up may be 0.");
    }
    Workload workload =
        Workload.named(workloadName)
            .orElseThrow(() -> unknown(workloadName, Workload.ALL.stream().map(Workload::name)));
    List<Engine> engines =
        engineNames.stream()
            .distinct()
            .map(
                name ->
                    Engine.named(name)
                        .orElseThrow(() -> unknown(name, Engine.ALL.stream().map(Engine::name))))
            .toList();
    try (ScratchFolder scratch = ScratchFolder.create();
        Broker broker = new Broker(scratch.path())) {
      return compare(engines, workload, broker, scratch.path()) ? 0 : 1;
    } catch (IOException failure) {
      spec.commandLine().getErr().println(failure.getMessage());
      return 1;
    }
  }

  /** Says whether every output was right. */
  private boolean compare(List<Engine> engines, Workload workload, Broker broker, Path scratch)
      throws IOException, InterruptedException, ExecutionException {
    PrintWriter out = spec.commandLine().getOut();
    Load load = new Load(rate, users, partitions, warmUpSeconds, measuredSeconds);
    out.printf(
        "%s, %s; Java %s on %d cores%n%n",
        workload.name(), load, Runtime.version(), Runtime.getRuntime().availableProcessors());
    if (warmUpSeconds > 0) {
      // Otherwise the first engine would pay for compiling the broker and the harness.
      Trial.run(
          new Floor(),
          workload,
          new Load(rate, users, partitions, 0, warmUpSeconds),
          broker,
          scratch);
    }
    out.println(Report.TRIALS_HEADER);
    Map<String, List<Result>> results = new LinkedHashMap<>();
    List<Engine> order = new ArrayList<>(engines);
    for (int round = 1; round <= rounds; round++) {
      for (Engine engine : order) {
        Result result = Trial.run(engine, workload, load, broker, scratch);
        results.computeIfAbsent(engine.name(), name -> new ArrayList<>()).add(result);
        out.println(Report.trial(round, result));
      }
      Collections.reverse(order); // So that a drift of the machine favours nobody.
    }
    boolean correct = results.values().stream().flatMap(List::stream).allMatch(Result::correct);
    out.printf(
        "%n%s%n",
        correct
            ? Report.ratios(results, engines.get(0).name())
            : "Some outputs were not right, so there are no ratios.");
    return correct;
  }

  private ParameterException unknown(String name, Stream<String> known) {
    return new ParameterException(
        spec.commandLine(),
        "There is no `%s`. Choose from: %s.".formatted(name, known.collect(joining(", "))));
  }
}
