package dev.millrace.internal.processor;

import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import org.jspecify.annotations.Nullable;

/** Stores Java values of one type in the fields of rows. It belongs to one thread. */
interface Codec {
  /** Equal for two types exactly if one can read what the other stored. */
  String signature();

  void encode(RowWriter into, int index, Object value);

  Object decode(Row from, int index);

  default void write(RowWriter into, int index, @Nullable Object value) {
    if (value != null) {
      encode(into, index, value);
    }
  }

  default @Nullable Object read(Row from, int index) {
    return from.isNull(index) ? null : decode(from, index);
  }
}
