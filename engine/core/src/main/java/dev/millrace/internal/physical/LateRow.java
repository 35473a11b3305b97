package dev.millrace.internal.physical;

import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.RecordPlace;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What is written about a row that an operator dropped because the watermark had passed it.
 *
 * @param place null for a row that a timer or a watermark released
 * @param record a {@link RawRecord}, if the task still has it
 */
public record LateRow(
    String flow,
    @Nullable RecordPlace place,
    String operator,
    long eventMicros,
    long watermarkMicros,
    long micros,
    @Nullable Row record) {
  public static final StructType SCHEMA =
      RecordColumns.around(
          StructType.EMPTY
              .add("operator", STRING)
              .add("eventTime", TIMESTAMP)
              .add("watermark", TIMESTAMP)
              .add("droppedAt", TIMESTAMP));

  public Row toRow() {
    return RecordColumns.start(SCHEMA, flow, place, record)
        .setBytes(SCHEMA.indexOf("operator"), Bytes.utf8(operator))
        .setLong(SCHEMA.indexOf("eventTime"), eventMicros)
        .setLong(SCHEMA.indexOf("watermark"), watermarkMicros)
        .setLong(SCHEMA.indexOf("droppedAt"), micros)
        .finish();
  }
}
