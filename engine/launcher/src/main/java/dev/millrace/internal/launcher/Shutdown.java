package dev.millrace.internal.launcher;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** Turns SIGTERM and Ctrl-C into a clean stop, after which the command's own exit code stands. */
final class Shutdown {
  private static final CompletableFuture<Integer> EXIT_CODE = new CompletableFuture<>();

  private Shutdown() {}

  /** A registration, which closing takes back. */
  interface Hook extends AutoCloseable {
    @Override
    void close();
  }

  /** On a signal, runs an action that makes the command return. */
  static Hook onSignal(Runnable stop) {
    AtomicBoolean armed = new AtomicBoolean(true);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  if (armed.get()) {
                    stop.run();
                    // The JVM would otherwise report the signal: 143 or 130.
                    Runtime.getRuntime().halt(EXIT_CODE.join());
                  }
                },
                "millrace-shutdown"));
    return () -> armed.set(false);
  }

  static void exit(int code) {
    EXIT_CODE.complete(code);
    System.exit(code);
  }
}
