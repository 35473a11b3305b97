package dev.millrace.internal.io;

import dev.millrace.internal.types.StructType;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A stream outside the engine, made of splits (partitions, files) that are each read in order.
 *
 * <p>Positions are text by split name, such as {@code events-3} to {@code 1200}. They are stored in
 * checkpoints, and each says where reading goes on.
 */
public interface Source {
  StructType schema();

  /** For progress reports and {@code explain}; never holds a secret. */
  String description();

  /** A line for {@code explain} on how it is read, where there is a choice. */
  default Optional<String> note() {
    return Optional.empty();
  }

  /** A default name for the stored positions, made from what is read, such as the topics. */
  String identity();

  /** How many tasks read it. Asks the outside system only when no option says. */
  int taskCount();

  /**
   * Checks that the source can be read, and begins a run of it.
   *
   * @param restored the checkpoint's positions; null for a new flow, whose options decide
   * @param bounded whether to stop at what is there now
   */
  SourceRun start(@Nullable Map<String, String> restored, int taskCount, boolean bounded);
}
