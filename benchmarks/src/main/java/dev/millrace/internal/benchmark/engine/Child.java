package dev.millrace.internal.benchmark.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A process that ends when it is closed, or when the harness does. */
public final class Child implements AutoCloseable {
  private static final int LOG_LINES = 20;
  private static final int STOP_SECONDS = 20;

  private final Process process;
  private final Path log;
  private final Thread atExit = new Thread(this::end);

  /** Its standard error goes to the log. */
  public Child(ProcessBuilder launcher, Path log) throws IOException {
    this.log = log;
    this.process = launcher.redirectError(log.toFile()).start();
    Runtime.getRuntime().addShutdownHook(atExit);
  }

  public Process process() {
    return process;
  }

  /** Returns when it has ended. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** The problem, and the end of the log. */
  public IOException failure(String problem) throws IOException {
    List<String> lines = Files.readAllLines(log);
    return new IOException(
        problem
            + "\n"
            + String.join(
                "\n", lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size())));
  }

  @Override
  public void close() {
    end();
    Runtime.getRuntime().removeShutdownHook(atExit);
  }

  private void end() {
    process.destroy();
    process
        .onExit()
        .completeOnTimeout(process, STOP_SECONDS, TimeUnit.SECONDS)
        .join()
        .destroyForcibly();
  }
}
