package dev.millrace.internal.kafka.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.io.RawRecord;
import dev.millrace.internal.io.ReaderContext;
import dev.millrace.internal.io.RecordPlace;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.StructType;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Turns records into rows of Spark's columns, leaving out the bytes that the flow does not use. */
final class RecordRows {
  static final int KEY = 0;
  static final int VALUE = 1;
  static final int TOPIC = 2;
  private static final int PARTITION = 3;
  private static final int OFFSET = 4;
  private static final int TIMESTAMP = 5;
  private static final int TIMESTAMP_TYPE = 6;
  private static final int HEADERS = 7;

  private final int width;
  private final boolean usesKey;
  private final boolean usesValue;
  private final boolean usesTopic;
  private final boolean usesHeaders;
  private final RowWriter row = new RowWriter();
  private final RowWriter headers = new RowWriter();
  private final RowWriter header = new RowWriter();
  private @Nullable ConsumerRecord<ByteBuffer, ByteBuffer> current;

  RecordRows(boolean includeHeaders, ReaderContext context) {
    this.width = schema(includeHeaders).size();
    this.usesKey = context.isUsed(KEY);
    this.usesValue = context.isUsed(VALUE);
    this.usesTopic = context.isUsed(TOPIC);
    this.usesHeaders = includeHeaders && context.isUsed(HEADERS);
  }

  static StructType schema(boolean includeHeaders) {
    StructType columns =
        StructType.EMPTY
            .add("key", AtomicType.BINARY)
            .add("value", AtomicType.BINARY)
            .add("topic", AtomicType.STRING)
            .add("partition", AtomicType.INT)
            .add("offset", AtomicType.BIGINT)
            .add("timestamp", AtomicType.TIMESTAMP)
            .add("timestampType", AtomicType.INT);
    return includeHeaders
        ? columns.add(
            "headers",
            new ArrayType(
                StructType.EMPTY.add("key", AtomicType.STRING).add("value", AtomicType.BINARY)))
        : columns;
  }

  static RecordPlace place(Row row) {
    return new RecordPlace(
        row.getBytes(TOPIC, new Bytes()).toString(), row.getInt(PARTITION), row.getLong(OFFSET));
  }

  Row toRow(ConsumerRecord<ByteBuffer, ByteBuffer> record, byte[] topicUtf8) {
    current = record;
    row.start(width)
        .setInt(PARTITION, record.partition())
        .setLong(OFFSET, record.offset())
        .setLong(TIMESTAMP, TimeUnit.MILLISECONDS.toMicros(record.timestamp()))
        .setInt(TIMESTAMP_TYPE, record.timestampType().id);
    if (usesKey) {
      setBytes(row, KEY, record.key());
    }
    if (usesValue) {
      setBytes(row, VALUE, record.value());
    }
    if (usesTopic) {
      row.setBytes(TOPIC, topicUtf8, 0, topicUtf8.length);
    }
    if (usesHeaders) {
      setHeaders(record.headers());
    }
    return row.finish();
  }

  /** The record of the last row, as a {@link RawRecord}. */
  void copyRecord(RowWriter into) {
    if (current != null) {
      setBytes(into, RawRecord.KEY, current.key());
      setBytes(into, RawRecord.VALUE, current.value());
    }
  }

  private static void setBytes(RowWriter row, int column, @Nullable ByteBuffer bytes) {
    if (bytes != null) {
      BytesBuilder data = row.data();
      int from = data.length();
      int length = bytes.remaining();
      bytes.get(bytes.position(), data.reserve(length), from, length);
      data.setLength(from + length);
      row.setAppended(column, from);
    }
  }

  private void setHeaders(Iterable<Header> given) {
    headers.start(0);
    for (Header each : given) {
      byte[] key = each.key().getBytes(UTF_8);
      byte[] value = each.value();
      header.start(2).setBytes(0, key, 0, key.length);
      if (value != null) {
        header.setBytes(1, value, 0, value.length);
      }
      headers.setRow(headers.add(), header.finish());
    }
    if (headers.size() > 0) {
      row.setRow(HEADERS, headers.finish());
    }
  }
}
