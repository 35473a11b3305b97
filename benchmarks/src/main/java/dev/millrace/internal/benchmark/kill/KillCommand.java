package dev.millrace.internal.benchmark.kill;

import dev.millrace.internal.benchmark.scratch.ScratchFolder;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code benchmarks/run kill}. */
@Command(
    name = "benchmarks/run kill",
    description =
        "Kills bin/millrace with SIGKILL at random moments, and compares with an undisturbed run.",
    showDefaultValues = true,
    sortOptions = false)
public final class KillCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(
      names = "--kills",
      defaultValue = "100",
      description = "Of the flows with dedup, join and window; 0 leaves them out.")
  int kills;

  @Option(names = "--seed", defaultValue = "1", description = "Of the input and the moments.")
  long seed;

  @Option(
      names = "--clients",
      defaultValue = "direct",
      split = ",",
      description = "Kafka clients, each with its own three flows: direct, stock or both.")
  Set<String> clients;

  @Option(
      names = "--keys",
      defaultValue = "1000000",
      description = "In the interrupted restore; 0 leaves it out.")
  int keys;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this text.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new KillCommand()).execute(arguments));
  }

  @Override
  public Integer call() throws InterruptedException {
    if (kills < 0 || keys < 0 || (kills == 0 && keys == 0)) {
      throw new ParameterException(
          spec.commandLine(), "--kills and --keys cannot be negative, or both 0.");
    }
    if (!Set.of("direct", "stock").containsAll(clients)) {
      throw new ParameterException(
          spec.commandLine(), "--clients takes direct, stock or direct,stock.");
    }
    PrintWriter out = spec.commandLine().getOut();
    out.printf(
        "Seed %d; Java %s on %d cores%n%n",
        seed, Runtime.version(), Runtime.getRuntime().availableProcessors());
    try (ScratchFolder scratch = ScratchFolder.create()) {
      boolean passed = true;
      if (kills > 0) {
        passed = new RandomKills(seed, Flow.on(clients), out).run(kills, scratch.path());
      } else {
        Difference.printHeader(out);
      }
      if (keys > 0) {
        passed &=
            new InterruptedRestore(scratch.path().resolve("restore"), keys)
                .run()
                .report("interrupted restore", false, out);
      }
      out.printf("%n%s%n", passed ? "Passed." : "FAILED.");
      return passed ? 0 : 1;
    } catch (IOException failure) {
      spec.commandLine().getErr().println(failure.getMessage());
      return 1;
    }
  }
}
