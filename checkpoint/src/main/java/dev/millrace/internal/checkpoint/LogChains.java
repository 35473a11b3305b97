package dev.millrace.internal.checkpoint;

import dev.millrace.internal.changelog.Background;
import dev.millrace.internal.changelog.LogMerger;
import dev.millrace.internal.changelog.Records;
import dev.millrace.internal.changelog.Scratch;
import dev.millrace.internal.changelog.SortedLog;
import dev.millrace.internal.checkpoint.Manifest.LogFile;
import dev.millrace.internal.checkpoint.Manifest.State;
import dev.millrace.internal.checkpoint.Manifest.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lengthens each table's list of logs at a checkpoint, and shortens it by merging in between. */
final class LogChains {
  private static final int FEWEST_LOGS_TO_MERGE = 4;
  private static final int MOST_BYTES_PER_LIVE_BYTE = 3;
  private static final int NEGLIGIBLE_BYTES = 1 << 16;

  private final CheckpointFiles files;

  LogChains(CheckpointFiles files) {
    this.files = files;
  }

  /** Stores one log for each table that changed, holding the changes of all its tasks. */
  Map<String, State> append(Map<String, State> states, List<SealedState> sealed)
      throws IOException {
    Map<String, State> result = new HashMap<>();
    for (Map.Entry<String, State> state : states.entrySet()) {
      Map<String, List<SealedState.Table>> sharesByTable = new HashMap<>();
      sealed.stream()
          .filter(seal -> seal.name.equals(state.getKey()))
          .forEach(
              seal ->
                  seal.tables.forEach(
                      (name, share) ->
                          sharesByTable
                              .computeIfAbsent(name, unused -> new ArrayList<>())
                              .add(share)));
      Map<String, Table> tables = new HashMap<>(state.getValue().tables());
      for (Map.Entry<String, List<SealedState.Table>> shares : sharesByTable.entrySet()) {
        tables.put(
            shares.getKey(),
            append(tables.getOrDefault(shares.getKey(), Table.EMPTY), shares.getValue()));
      }
      result.put(state.getKey(), new State(state.getValue().layout(), tables));
    }
    return result;
  }

  /** The same content in fewer logs, where merging is worth its cost. */
  Map<String, State> merge(Map<String, State> states) throws IOException {
    Map<String, State> result = new HashMap<>();
    for (Map.Entry<String, State> state : states.entrySet()) {
      Map<String, Table> tables = new HashMap<>();
      for (Map.Entry<String, Table> table : state.getValue().tables().entrySet()) {
        tables.put(table.getKey(), merge(table.getValue()));
      }
      result.put(state.getKey(), new State(state.getValue().layout(), tables));
    }
    return result;
  }

  Table append(Table table, List<SealedState.Table> shares) throws IOException {
    List<Scratch.Log> changes = new ArrayList<>();
    long entries = 0;
    long bytes = 0;
    for (SealedState.Table share : shares) {
      changes.addAll(Background.await(share.changes()));
      entries += share.entries();
      bytes += share.bytes();
    }
    List<LogFile> logs = new ArrayList<>(table.logs());
    if (!changes.isEmpty()) {
      logs.add(files.store(changes, !logs.isEmpty()));
      changes.forEach(Scratch.Log::close);
    }
    return new Table(entries, bytes, logs);
  }

  private Table merge(Table table) throws IOException {
    List<? extends SortedLog> logs = files.logs(table.logs());
    long storedBytes = logs.stream().mapToLong(SortedLog::bytes).sum();
    long liveBytes = table.bytes() + table.entries() * Records.HEADER_BYTES;
    boolean mostlyDead = storedBytes > MOST_BYTES_PER_LIVE_BYTE * liveBytes + NEGLIGIBLE_BYTES;
    int start = mostlyDead ? 0 : LogMerger.mergeStart(logs, FEWEST_LOGS_TO_MERGE, 1);
    if (start == logs.size()) {
      return table;
    }
    List<LogFile> merged = new ArrayList<>(table.logs().subList(0, start));
    merged.add(files.store(logs.subList(start, logs.size()), start > 0));
    return new Table(table.entries(), table.bytes(), merged);
  }
}
