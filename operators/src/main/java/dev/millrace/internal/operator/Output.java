package dev.millrace.internal.operator;

import dev.millrace.internal.row.Row;

/** Where an operator's rows go. It never refuses one, and keeps no reference to it. */
public interface Output {
  void emit(Row row);
}
