package dev.millrace.internal.json;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.row.Row;

/** Appends the JSON of a field of one type. */
interface ValueWriter {
  /** The field is not NULL. */
  void write(Row row, int index, BytesBuilder out);
}
