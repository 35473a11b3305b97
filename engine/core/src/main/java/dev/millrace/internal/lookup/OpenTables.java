package dev.millrace.internal.lookup;

import dev.millrace.internal.io.Table;
import dev.millrace.internal.io.TableWatch;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.Output;
import java.time.Duration;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;

/** The tables behind one join, each opened when it is first read. One thread at a time uses it. */
public final class OpenTables {
  private final Map<Table, TableWatch> watches = new IdentityHashMap<>();

  void read(Table table, Counter malformedRecords, Output rows) {
    watches.computeIfAbsent(table, Table::watch).read(malformedRecords, rows);
  }

  /** The shortest interval that any of them asks for. */
  Optional<Duration> refresh() {
    return watches.keySet().stream()
        .flatMap(table -> table.refresh().stream())
        .min(Comparator.naturalOrder());
  }

  /** Says whether any that asks to be refreshed has changed. */
  boolean update() {
    boolean changed = false;
    for (Map.Entry<Table, TableWatch> open : watches.entrySet()) {
      changed |= open.getKey().refresh().isPresent() && open.getValue().update();
    }
    return changed;
  }

  void close() {
    watches.values().forEach(TableWatch::close);
    watches.clear();
  }
}
