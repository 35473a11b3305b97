package dev.millrace.internal.io;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.Row;

/** Watches a table by its version, and reads it anew each time. */
final class VersionWatch implements TableWatch {
  private final Table table;
  private String version;

  VersionWatch(Table table) {
    this.table = table;
    version = table.version();
  }

  @Override
  public boolean update() {
    String before = version;
    version = table.version();
    return !version.equals(before);
  }

  @Override
  public void read(Counter malformedRecords, Output rows) {
    update();
    try (TableReader reader = table.open(malformedRecords)) {
      for (Row row = reader.next(); row != null; row = reader.next()) {
        try {
          rows.emit(row);
        } catch (MillraceException fault) {
          throw reader.place(reader.offset()).blame(fault);
        }
      }
    }
    if (update()) {
      throw new TransientFault(
          "TABLE_CHANGED",
          "%s changed while it was read. Write a new file, and rename it into place."
              .formatted(table.description()),
          null);
    }
  }
}
