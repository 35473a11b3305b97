package dev.millrace.internal.benchmark.kill;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.benchmark.engine.Child;
import dev.millrace.internal.benchmark.engine.Jvm;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** One {@code bin/millrace run}, from its start to its death. */
final class Life implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final int KILLED = 128 + 9;

  /** A life is too short for the optimising compiler to pay off. */
  private static final String OPTIONS =
      "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmn128m -XX:-UsePerfData"
          + " -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
          + " -Dorg.slf4j.simpleLogger.log.dev.millrace.internal.runtime=debug"
          + " -Dorg.slf4j.simpleLogger.log.dev.millrace.internal.kafka.ClientLog=debug";

  private final Child child;
  private final InputStream log;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final Journal journal = new Journal();

  Life(Path pipeline) throws IOException {
    Path logFile = pipeline.resolveSibling("life.log");
    ProcessBuilder launcher = Jvm.millrace("run", "--progress", pipeline.toString());
    launcher.environment().merge("JAVA_OPTS", OPTIONS, (given, ours) -> ours + " " + given);
    child = new Child(launcher.redirectOutput(ProcessBuilder.Redirect.DISCARD), logFile);
    log = Files.newInputStream(logFile);
  }

  Journal journal() {
    return journal;
  }

  /** Tests the condition about every millisecond. */
  void await(String what, Predicate<Journal> condition) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    for (readLog(); !condition.test(journal); readLog()) {
      if (!child.process().isAlive()) {
        throw child.failure("The process ended by itself before " + what + ".");
      }
      if (System.nanoTime() > deadline) {
        throw child.failure("Gave up waiting for " + what + ".");
      }
      Thread.sleep(1);
    }
  }

  /**
   * Sends SIGKILL. The phase is read from the log afterwards, so it is where the kill really fell.
   */
  Phase kill() throws IOException, InterruptedException {
    child.process().destroyForcibly();
    awaitExit(KILLED);
    return journal.phase();
  }

  /** Sends SIGTERM, which takes a last checkpoint. */
  void stop() throws IOException, InterruptedException {
    child.process().destroy();
    awaitExit(0);
  }

  void awaitExit(int expected) throws IOException, InterruptedException {
    if (!child.process().waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
      throw child.failure("The process does not end.");
    }
    if (child.process().exitValue() != expected) {
      throw child.failure("The process ended with status " + child.process().exitValue() + ".");
    }
    readLog();
  }

  private void readLog() throws IOException {
    for (byte next : log.readAllBytes()) {
      if (next == '\n') {
        journal.add(line.toString(UTF_8));
        line.reset();
      } else {
        line.write(next);
      }
    }
  }

  @Override
  public void close() throws IOException {
    child.close();
    log.close();
  }
}
