package dev.millrace.internal.dump;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of a dump, or a struct in one, whose type grows with its fields. */
final class Line {
  private final List<StructType.Field> fields = new ArrayList<>();
  private final RowWriter values = new RowWriter().start(0);

  Line copy(String name, DataType type, Row source, int index) {
    values.copy(field(name, type), source, index);
    return this;
  }

  /** The bytes are those of a struct or an array. */
  Line encoded(String name, DataType type, Bytes bytes) {
    values.setBytes(field(name, type), bytes);
    return this;
  }

  Line value(String name, DataType type, @Nullable Object value) {
    JavaValues.set(values, field(name, type), type, value);
    return this;
  }

  Line time(String name, long micros) {
    values.setLong(field(name, AtomicType.TIMESTAMP), micros);
    return this;
  }

  Line struct(String name, Line members) {
    return encoded(name, members.type(), members.row().bytes());
  }

  Line span(String name, long startMicros, long endMicros) {
    return struct(name, new Line().time("start", startMicros).time("end", endMicros));
  }

  StructType type() {
    return new StructType(List.copyOf(fields));
  }

  /** Ends the line, so it is called once. */
  Row row() {
    return values.finish();
  }

  private int field(String name, DataType type) {
    fields.add(new StructType.Field(name, type));
    return values.add();
  }
}
