package dev.millrace.internal.io;

import dev.millrace.internal.options.Options;
import java.time.Duration;
import java.util.UUID;

/** How a sink runs when its rows are to show only once a checkpoint covers them. */
public interface ExactlyOnce {
  String OPTION = "millrace.delivery";

  /** Whether a sink's options ask for it. */
  static boolean isAskedFor(Options options) {
    return options
        .choice(OPTION, "at-least-once", "at-least-once", "exactly-once")
        .equals("exactly-once");
  }

  /**
   * Takes the place of {@link Sink#start}. It must not yet disturb another run of the flow.
   *
   * @param flowId the same in every run on one checkpoint location; commits are kept under it
   */
  CommittingRun start(SinkInput input, UUID flowId, Duration checkpointInterval);
}
