package dev.millrace.internal.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.shell.SqlShell;
import dev.millrace.internal.shell.Statements;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "sql",
    description =
        "Runs statements from stdin. Prints a line of JSON for each row, or {\"error\": ...}.")
final class SqlCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--keep-going", description = "Go on after a statement that fails.")
  private boolean keepGoing;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Statements statements = new Statements(new InputStreamReader(System.in, UTF_8));
    SqlShell shell = new SqlShell();
    int exitCode = CommandLine.ExitCode.OK;
    for (Optional<String> statement = statements.next();
        statement.isPresent();
        statement = statements.next()) {
      try {
        shell.execute(statement.get());
      } catch (MillraceException failure) {
        spec.commandLine()
            .getOut()
            .println(JsonNodeFactory.instance.objectNode().put("error", failure.getMessage()));
        exitCode = Math.max(exitCode, Main.exitCode(failure));
        if (!keepGoing) {
          break;
        }
      }
    }
    return exitCode;
  }
}
