package dev.millrace.internal.kafka.direct.produce;

import dev.millrace.internal.bytes.Bytes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.internals.ByteBufferOutputStream;
import org.apache.kafka.common.utils.internals.ByteUtils;
import org.jspecify.annotations.Nullable;

/**
 * A record batch in Kafka's format 2 that is written in place, with the origin of each record. It
 * is reused.
 */
public final class OutgoingBatch {
  private static final int HEADER_BYTES = DefaultRecordBatch.RECORD_BATCH_OVERHEAD;
  private static final int NULL_LENGTH = -1;

  // What is kept beside each record: three longs, the last of which holds two ints.
  private static final int OFFSET = 0;
  private static final int PRODUCED = 1;
  private static final int SPLIT_AND_SIZE = 2;
  private static final int NOTES = 3;
  static final int NOTE_BYTES = NOTES * Long.BYTES;

  private final Compression compression;
  private byte[] plain = new byte[1024];
  private long[] notes = new long[8 * NOTES];
  private @Nullable ByteBuffer compressed;
  private int length;
  private int count;
  private long firstMillis;
  private long latestMillis;

  /** When it was begun, on the sender's clock. */
  long openedAt;

  /** Run when this batch is done with. Of the pieces of a split batch, only the last has it. */
  @Nullable Runnable receipt;

  OutgoingBatch(Compression compression) {
    this.compression = compression;
  }

  OutgoingBatch begin(long timestampMillis) {
    length = HEADER_BYTES;
    count = 0;
    firstMillis = timestampMillis;
    latestMillis = timestampMillis;
    return this;
  }

  /**
   * Returns false, and adds nothing, if a record other than the first would take it past the limit.
   */
  boolean append(OutgoingRecord record, long timestampMillis, int limitBytes) {
    Bytes key = record.key;
    Bytes value = record.value;
    Bytes headers = record.headers;
    long delay = timestampMillis - firstMillis;
    int size =
        1
            + Varints.size(delay)
            + Varints.size(count)
            + sizeOf(key)
            + sizeOf(value)
            + headers.length();
    int end = length + Varints.size(size) + size;
    if (end > limitBytes && count > 0) {
      return false;
    }
    if (end > plain.length) {
      plain = Arrays.copyOf(plain, Math.max(end, Math.min(2 * plain.length, limitBytes)));
    }
    byte[] into = plain;
    int at = Varints.put(into, length, size);
    into[at++] = 0; // A record's attributes are unused.
    at = Varints.put(into, at, delay);
    at = Varints.put(into, at, count);
    at = put(into, at, key);
    at = put(into, at, value);
    if (headers.length() == 1) {
      into[at] = 0;
    } else {
      System.arraycopy(headers.array(), headers.offset(), into, at, headers.length());
    }
    length = end;
    latestMillis = Math.max(latestMillis, timestampMillis);
    note(record);
    return true;
  }

  private void note(OutgoingRecord record) {
    int at = count++ * NOTES;
    if (at == notes.length) {
      notes = Arrays.copyOf(notes, 2 * at);
    }
    notes[at + OFFSET] = record.offset;
    notes[at + PRODUCED] = record.producedMicros;
    notes[at + SPLIT_AND_SIZE] = (long) record.split << Integer.SIZE | record.keyAndValueBytes();
  }

  /** Ends the batch. From here on its records stay as they are, which a retry depends on. */
  void seal() {
    if (compression.type() == CompressionType.NONE) {
      return;
    }
    ByteBufferOutputStream target =
        new ByteBufferOutputStream(
            compressed == null ? ByteBuffer.allocate(length) : compressed.clear());
    target.position(HEADER_BYTES);
    try (OutputStream codec = compression.wrapForOutput(target, RecordBatch.MAGIC_VALUE_V2)) {
      codec.write(plain, HEADER_BYTES, length - HEADER_BYTES);
    } catch (IOException failed) {
      throw new KafkaException(failed);
    }
    compressed = target.buffer().flip();
  }

  /** Writes the header and the checksum of a sealed batch. The result is a view of it. */
  MemoryRecords stamp(long producerId, short epoch, int sequence) {
    ByteBuffer whole =
        compressed == null ? ByteBuffer.wrap(plain, 0, length) : compressed.duplicate();
    DefaultRecordBatch.writeHeader(
        whole,
        0,
        count - 1,
        whole.limit(),
        RecordBatch.MAGIC_VALUE_V2,
        compression.type(),
        TimestampType.CREATE_TIME,
        firstMillis,
        latestMillis,
        producerId,
        epoch,
        sequence,
        false,
        false,
        false,
        RecordBatch.NO_PARTITION_LEADER_EPOCH,
        count);
    return MemoryRecords.readableRecords(whole.rewind());
  }

  /**
   * Makes {@code piece} a sealed batch of the records from {@code from} to before {@code until}.
   */
  void copyTo(OutgoingBatch piece, int from, int until) {
    piece.begin(firstMillis).openedAt = openedAt;
    ByteBuffer records = ByteBuffer.wrap(plain, 0, length).position(HEADER_BYTES);
    OutgoingRecord record = new OutgoingRecord();
    for (int index = 0; index < until; index++) {
      int size = ByteUtils.readVarint(records);
      int end = records.position() + size;
      if (index >= from) {
        records.get();
        long timestampMillis = firstMillis + ByteUtils.readVarlong(records);
        ByteUtils.readVarint(records);
        record.key = read(records);
        record.value = read(records);
        record.headers = new Bytes().wrap(plain, records.position(), end - records.position());
        record.setOrigin(split(index), offset(index), producedMicros(index));
        if (index == from) {
          piece.begin(timestampMillis);
        }
        piece.append(record, timestampMillis, Integer.MAX_VALUE);
      }
      records.position(end);
    }
    piece.seal();
  }

  public int count() {
    return count;
  }

  public int split(int index) {
    return (int) (notes[index * NOTES + SPLIT_AND_SIZE] >> Integer.SIZE);
  }

  public long offset(int index) {
    return notes[index * NOTES + OFFSET];
  }

  public long producedMicros(int index) {
    return notes[index * NOTES + PRODUCED];
  }

  public int keyAndValueBytes(int index) {
    return (int) notes[index * NOTES + SPLIT_AND_SIZE];
  }

  int plainBytes() {
    return length;
  }

  /** Of a sealed batch. */
  int sentBytes() {
    return compressed == null ? length : compressed.limit();
  }

  /** The heap that its records take. */
  long usedBytes() {
    return length + (long) count * NOTE_BYTES;
  }

  /** The heap that it holds on to. */
  long heldBytes() {
    return plain.length
        + (long) notes.length * Long.BYTES
        + (compressed == null ? 0 : compressed.capacity());
  }

  private static int sizeOf(@Nullable Bytes field) {
    return field == null ? 1 : Varints.size(field.length()) + field.length();
  }

  private static int put(byte[] into, int at, @Nullable Bytes field) {
    if (field == null) {
      return Varints.put(into, at, NULL_LENGTH);
    }
    int start = Varints.put(into, at, field.length());
    System.arraycopy(field.array(), field.offset(), into, start, field.length());
    return start + field.length();
  }

  private @Nullable Bytes read(ByteBuffer records) {
    int size = ByteUtils.readVarint(records);
    if (size == NULL_LENGTH) {
      return null;
    }
    int start = records.position();
    records.position(start + size);
    return new Bytes().wrap(plain, start, size);
  }
}
