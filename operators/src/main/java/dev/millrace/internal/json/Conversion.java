package dev.millrace.internal.json;

import dev.millrace.internal.row.RowWriter;

/** Turns a JSON value into a field of one type. */
interface Conversion {
  /**
   * Sets the field from a value that is not null and whose first token has been read. If the value
   * does not fit the type, returns false and leaves the field alone.
   */
  boolean convert(JsonToken token, RowWriter row, int index);
}
