package dev.millrace.internal.benchmark.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.benchmark.engine.Jvm;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A fresh JVM that restores the cards, prints the nanoseconds until its first result, and checks
 * some more.
 */
public final class Restart {
  private static final int CHECKED_KEYS = 100_000;

  private Restart() {}

  public static void main(String[] arguments) {
    long keys = Long.parseLong(arguments[0]);
    long startNanos = System.nanoTime();
    try (ScenarioRun run =
        new ScenarioRun(
            Scenario.cards(keys),
            Integer.parseInt(arguments[1]),
            Path.of(arguments[2]),
            StateCommand.RARELY)) {
      run.send(1);
      System.out.println(System.nanoTime() - startNanos);
      run.send(Math.min(keys, CHECKED_KEYS));
    }
  }

  static double seconds(long keys, int tasks, Path location)
      throws IOException, InterruptedException {
    ProcessBuilder launcher =
        Jvm.launcher(
            Restart.class, Long.toString(keys), Integer.toString(tasks), location.toString());
    launcher
        .command()
        .add(1, "@" + Path.of(System.getProperty("millrace.root"), "bin", "jvm.options"));
    Process process = launcher.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try {
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.waitFor() != 0) {
        throw new IOException("The restart with %d keys failed.".formatted(keys));
      }
      return Long.parseLong(output.strip()) / 1e9;
    } finally {
      process.destroy();
    }
  }
}
