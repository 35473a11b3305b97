package dev.millrace.internal.io;

import java.util.Map;
import java.util.function.Predicate;

/** One run of a source: what its readers share. */
public interface SourceRun extends AutoCloseable {
  /** Where the run starts, with {@code latest} and the like resolved, for the first checkpoint. */
  Map<String, String> startPositions();

  /** Called off the task's thread, before pinning, since a client may start threads of its own. */
  SourceReader openReader(int taskIndex, ReaderContext context);

  /** Describes a stretch of reading for a progress report. Called off the tasks' threads. */
  SourceOffsets offsets(Map<String, String> from, Map<String, String> to);

  /**
   * Notes how far the source reaches now, and returns a test of whether positions have got that
   * far. Called off the tasks' threads.
   */
  Predicate<Map<String, String>> available();

  /** Told, off the tasks' threads, that a checkpoint with these positions is durable. */
  default void committed(Map<String, String> positions) {}

  @Override
  default void close() {}
}
