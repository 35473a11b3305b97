package dev.millrace.internal.checkpoint;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * All that a checkpoint consists of. The component names, here and below, are the stored format.
 */
record Manifest(
    UUID flowId,
    long id,
    String createdAt,
    Map<String, Map<String, String>> positions,
    Map<String, Long> watermarks,
    @Nullable Long fallbackId,
    Map<String, State> states,
    Map<String, Map<String, String>> contents) {

  Checkpoint checkpoint() {
    return new Checkpoint(id, positions, watermarks, fallbackId);
  }

  List<LogFile> files() {
    return states.values().stream()
        .flatMap(state -> state.tables().values().stream())
        .flatMap(table -> table.logs().stream())
        .toList();
  }

  /** One operator's state, whatever the number of its tasks. */
  record State(StateLayout layout, Map<String, Table> tables) {}

  /**
   * A table or a timer queue.
   *
   * @param logs oldest first
   */
  record Table(long entries, long bytes, List<LogFile> logs) {
    static final Table EMPTY = new Table(0, 0, List.of());
  }

  record LogFile(String name, long bytes, long crc32c) {}
}
