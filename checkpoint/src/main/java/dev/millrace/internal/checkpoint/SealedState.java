package dev.millrace.internal.checkpoint;

import dev.millrace.internal.changelog.Scratch;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;

/** One task's changes to one state between two barriers, for {@link CheckpointStore#publish}. */
public final class SealedState {
  final String name;
  final Map<String, Table> tables;

  SealedState(String name, Map<String, Table> tables) {
    this.name = name;
    this.tables = tables;
  }

  /** The sizes are those of the task's whole table at the barrier. */
  record Table(long entries, long bytes, Future<List<Scratch.Log>> changes) {}
}
