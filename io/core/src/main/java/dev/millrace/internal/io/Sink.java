package dev.millrace.internal.io;

import java.util.Optional;

/** A destination outside the engine. Several flows may write to one. */
public interface Sink {
  /** For progress reports and {@code explain}; never holds a secret. */
  String description();

  /** A line for {@code explain} on how it is written, where there is a choice. */
  default Optional<String> note() {
    return Optional.empty();
  }

  /** Checks that rows of this shape can be written. Touches nothing outside the process. */
  void validate(SinkInput input);

  /** Checks that the destination can be written, and begins one flow's run of it. */
  SinkRun start(SinkInput input);

  /** Present if the options ask for exactly-once output, and this kind of sink can give it. */
  default Optional<ExactlyOnce> exactlyOnce() {
    return Optional.empty();
  }
}
