package dev.millrace.internal.physical;

import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.BINARY;
import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.RawRecord;
import dev.millrace.internal.io.RecordPlace;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What is written about a record that a flow could not process.
 *
 * @param place null for a row that a timer or a watermark released
 * @param record a {@link RawRecord}, if the task still has it
 */
public record DeadLetter(
    String flow,
    @Nullable RecordPlace place,
    String errorClass,
    String cause,
    long micros,
    @Nullable Row record) {
  public static final StructType SCHEMA =
      StructType.EMPTY
          .add("flow", STRING)
          .add("topic", STRING)
          .add("partition", INT)
          .add("offset", BIGINT)
          .add("errorClass", STRING)
          .add("cause", STRING)
          .add("failedAt", TIMESTAMP)
          .add("key", BINARY)
          .add("value", BINARY)
          .add("line", STRING);

  // With these limits a letter's JSON fits Kafka's default of 1 MB: bytes grow by a third in
  // base64, and text up to six times when it is escaped.
  private static final int MAX_RECORD_BYTES = 512 << 10;
  private static final int MAX_LINE_BYTES = 128 << 10;
  private static final int MAX_CAUSE_CHARS = 2_000;

  public Row toRow() {
    RowWriter row =
        new RowWriter()
            .start(SCHEMA.size())
            .setBytes(SCHEMA.indexOf("flow"), Bytes.utf8(flow))
            .setBytes(SCHEMA.indexOf("errorClass"), Bytes.utf8(errorClass))
            .setBytes(SCHEMA.indexOf("cause"), Bytes.utf8(shortCause()))
            .setLong(SCHEMA.indexOf("failedAt"), micros);
    if (place != null) {
      row.setBytes(SCHEMA.indexOf("topic"), Bytes.utf8(place.topic()))
          .setLong(SCHEMA.indexOf("offset"), place.offset());
      if (place.partition() != RecordPlace.FILE) {
        row.setInt(SCHEMA.indexOf("partition"), place.partition());
      }
    }
    if (record != null
        && record.bytes().length()
            <= (record.isNull(RawRecord.LINE) ? MAX_RECORD_BYTES : MAX_LINE_BYTES)) {
      row.copy(SCHEMA.indexOf("key"), record, RawRecord.KEY)
          .copy(SCHEMA.indexOf("value"), record, RawRecord.VALUE)
          .copy(SCHEMA.indexOf("line"), record, RawRecord.LINE);
    }
    return row.finish();
  }

  /** A cause may quote a whole value. Its middle goes, since its end says what to do. */
  private String shortCause() {
    int half = MAX_CAUSE_CHARS / 2;
    return cause.length() <= MAX_CAUSE_CHARS
        ? cause
        : cause.substring(0, half) + "…" + cause.substring(cause.length() - half);
  }
}
