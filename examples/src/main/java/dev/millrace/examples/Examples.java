package dev.millrace.examples;

import dev.millrace.Pipeline;

/** What the examples share. */
final class Examples {
  private Examples() {}

  /** Runs until Ctrl-C, which takes a last checkpoint. */
  static void run(Pipeline pipeline) throws InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(pipeline::stop));
    pipeline.start().awaitTermination();
  }
}
