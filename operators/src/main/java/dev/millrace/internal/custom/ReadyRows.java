package dev.millrace.internal.custom;

import dev.millrace.internal.row.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Gathers the rows that are ready, and hands them over without waiting for more. */
public final class ReadyRows {
  private static final int MAX_ROWS = 1_000;
  private static final int MAX_BYTES = 4 << 20;

  private final Consumer<List<Row>> receiver;
  private List<Row> rows = new ArrayList<>();
  private long bytes;

  public ReadyRows(Consumer<List<Row>> receiver) {
    this.receiver = receiver;
  }

  public void add(Row row) {
    rows.add(row.copy());
    bytes += row.bytes().length();
    if (rows.size() == MAX_ROWS || bytes >= MAX_BYTES) {
      flush();
    }
  }

  /** Never hands over an empty list. */
  public void flush() {
    if (!rows.isEmpty()) {
      List<Row> ready = rows;
      rows = new ArrayList<>();
      bytes = 0;
      receiver.accept(ready);
    }
  }
}
