package dev.millrace.internal.benchmark.kill;

/** Where in a process's life a kill falls. */
enum Phase {
  RUNNING("between checkpoints"),
  CHECKPOINT("inside a checkpoint"),
  RECOVERY("inside a recovery");

  private final String words;

  Phase(String words) {
    this.words = words;
  }

  @Override
  public String toString() {
    return words;
  }
}
