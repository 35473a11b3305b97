package dev.millrace.streaming;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A flow that has been started. Safe to use from any thread. */
public interface StreamingQuery {
  /** Stays the same across restarts from one checkpoint location. */
  UUID id();

  /** New at each start. */
  UUID runId();

  String name();

  boolean isActive();

  /** Null before the first report. */
  @Nullable StreamingQueryProgress lastProgress();

  /** The latest reports, oldest first. */
  List<StreamingQueryProgress> recentProgress();

  /** What ended the flow, if it failed. */
  Optional<StreamingQueryException> exception();

  /**
   * Waits until the flow has stopped or has run out of input.
   *
   * @throws StreamingQueryException if it failed
   */
  void awaitTermination() throws InterruptedException;

  /**
   * Waits at most that long, and tells whether the flow has ended.
   *
   * @throws StreamingQueryException if it failed
   */
  boolean awaitTermination(long timeoutMs) throws InterruptedException;

  /**
   * Waits until all that the sources hold now has been acknowledged by the sink.
   *
   * @throws StreamingQueryException if the flow fails meanwhile
   */
  void processAllAvailable() throws InterruptedException;

  /**
   * Takes a last checkpoint and waits for the flow's threads to end, unless a listener is the
   * caller. Does nothing once ended.
   */
  void stop();
}
