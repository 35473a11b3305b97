package dev.millrace.internal.benchmark.engine;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A system that reads a topic from its start and writes another until it is ended. */
public interface Engine {
  List<Engine> ALL = List.of(new Floor(), new Millrace());

  static Optional<Engine> named(String name) {
    return ALL.stream().filter(engine -> engine.name().equals(name)).findFirst();
  }

  String name();

  /** Prepares whatever files the job needs, and says how to start it. */
  ProcessBuilder launcher(Job job) throws IOException;
}
