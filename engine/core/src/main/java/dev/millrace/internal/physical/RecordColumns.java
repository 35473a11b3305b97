package dev.millrace.internal.physical;

import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.BINARY;
import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.STRING;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.RawRecord;
import dev.millrace.internal.io.RecordPlace;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.StructType;
import org.jspecify.annotations.Nullable;

/** The columns with which dead letters and late rows name their record, and carry it. */
final class RecordColumns {
  // With these limits a row's JSON fits Kafka's default of 1 MB: bytes grow by a third in
  // base64, and text up to six times when it is escaped.
  private static final int MAX_RECORD_BYTES = 512 << 10;
  private static final int MAX_LINE_BYTES = 128 << 10;

  private RecordColumns() {}

  static StructType around(StructType own) {
    return StructType.EMPTY
        .add("flow", STRING)
        .add("topic", STRING)
        .add("partition", INT)
        .add("offset", BIGINT)
        .concat(own)
        .add("key", BINARY)
        .add("value", BINARY)
        .add("line", STRING);
  }

  /** Begins a row of a schema that {@link #around} made. */
  static RowWriter start(
      StructType schema, String flow, @Nullable RecordPlace place, @Nullable Row record) {
    RowWriter row =
        new RowWriter().start(schema.size()).setBytes(schema.indexOf("flow"), Bytes.utf8(flow));
    if (place != null) {
      row.setBytes(schema.indexOf("topic"), Bytes.utf8(place.topic()))
          .setLong(schema.indexOf("offset"), place.offset());
      if (place.partition() != RecordPlace.FILE) {
        row.setInt(schema.indexOf("partition"), place.partition());
      }
    }
    if (record != null
        && record.bytes().length()
            <= (record.isNull(RawRecord.LINE) ? MAX_RECORD_BYTES : MAX_LINE_BYTES)) {
      row.copy(schema.indexOf("key"), record, RawRecord.KEY)
          .copy(schema.indexOf("value"), record, RawRecord.VALUE)
          .copy(schema.indexOf("line"), record, RawRecord.LINE);
    }
    return row;
  }
}
