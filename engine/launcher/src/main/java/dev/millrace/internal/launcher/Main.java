package dev.millrace.internal.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.pipelinefile.PipelineFileException;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code bin/millrace}. */
@Command(
    name = "millrace",
    description = "Runs Spark SQL flows over Kafka, in real time, inside one JVM.",
    mixinStandardHelpOptions = true,
    versionProvider = Version.class,
    scope = ScopeType.INHERIT,
    subcommands = {
      DemoCommand.class,
      RunCommand.class,
      ExplainCommand.class,
      SqlCommand.class,
      StateCommand.class
    })
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.exit(
        execute(
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            arguments));
  }

  /** Returns the exit code: 2 for the user's mistake, 1 for a failure while running. */
  public static int execute(PrintWriter out, PrintWriter err, String... arguments) {
    return new CommandLine(new Main())
        .setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, err))
        .execute(arguments);
  }

  private static int report(Exception failure, PrintWriter err) throws Exception {
    if (!(failure instanceof MillraceException)) {
      throw failure; // A defect of ours, for which the stack trace is the message.
    }
    err.println(failure.getMessage());
    return exitCode(failure);
  }

  static int exitCode(Exception failure) {
    boolean mistake =
        failure instanceof AnalysisException || failure instanceof PipelineFileException;
    return mistake ? CommandLine.ExitCode.USAGE : CommandLine.ExitCode.SOFTWARE;
  }
}
