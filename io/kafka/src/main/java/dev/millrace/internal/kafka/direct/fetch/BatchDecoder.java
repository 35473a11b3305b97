package dev.millrace.internal.kafka.direct.fetch;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.kafka.HeapBuffers;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Iterator;
import java.util.zip.CRC32C;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the records that a consumer would be given, without an object for any of them. What
 * it returns is valid until the next step.
 */
public final class BatchDecoder implements AutoCloseable {
  private final boolean verifyChecksums;
  private final CRC32C checksum = new CRC32C();
  private final BufferSupplier codecBuffers = BufferSupplier.create();
  private final AbortedTransactions aborted = new AbortedTransactions();
  private final RecordBytes in = new RecordBytes();

  private ByteBuffer batches = ByteBuffer.allocate(0);
  private int nextBatch;
  private long firstOffset;

  // The present batch.
  private int recordsLeft;
  private long baseOffset;
  private long baseTimestamp;
  private TimestampType timestampType = TimestampType.CREATE_TIME;
  private Iterator<Record> oldRecords = Collections.emptyIterator();

  // The present record.
  private final Bytes key = new Bytes();
  private final Bytes value = new Bytes();
  private final Bytes headerKey = new Bytes();
  private final Bytes headerValue = new Bytes();
  private long offset;
  private long timestamp;
  private boolean hasKey;
  private boolean hasValue;
  private boolean hasHeaderValue;
  private int headersLeft;

  public BatchDecoder(boolean verifyChecksums) {
    this.verifyChecksums = verifyChecksums;
  }

  public void open(Fetched fetched) {
    batches = fetched.batches();
    nextBatch = batches.position();
    firstOffset = fetched.firstOffset();
    aborted.reset(fetched.aborted());
    recordsLeft = 0;
    oldRecords = Collections.emptyIterator();
    in.open(batches.array(), 0, 0);
  }

  /**
   * Steps to the next record; returns false after the last.
   *
   * @throws KafkaException for a damaged batch
   */
  public boolean next() {
    try {
      while (true) {
        if (recordsLeft > 0) {
          readRecord();
        } else if (oldRecords.hasNext()) {
          take(oldRecords.next());
        } else if (openNextBatch()) {
          continue;
        } else {
          return false;
        }
        if (offset >= firstOffset) {
          return true;
        }
      }
    } catch (IndexOutOfBoundsException | IllegalArgumentException malformed) {
      throw new InvalidRecordException("A batch is malformed", malformed);
    }
  }

  public long offset() {
    return offset;
  }

  /** In milliseconds; -1 for none. */
  public long timestamp() {
    return timestamp;
  }

  public TimestampType timestampType() {
    return timestampType;
  }

  public @Nullable Bytes key() {
    return hasKey ? key : null;
  }

  public @Nullable Bytes value() {
    return hasValue ? value : null;
  }

  /** Steps to the record's next header; returns false after the last. */
  public boolean nextHeader() {
    if (headersLeft == 0) {
      return false;
    }
    headersLeft--;
    readHeader();
    return true;
  }

  public Bytes headerKey() {
    return headerKey;
  }

  public @Nullable Bytes headerValue() {
    return hasHeaderValue ? headerValue : null;
  }

  @Override
  public void close() {
    in.close();
    codecBuffers.close();
  }

  private void readRecord() {
    recordsLeft--;
    in.nextRecord();
    in.seek(in.position() + 1); // A record's attributes are unused.
    long timestampDelta = in.varlong();
    timestamp =
        timestampType == TimestampType.LOG_APPEND_TIME
            ? baseTimestamp
            : baseTimestamp + timestampDelta;
    offset = baseOffset + in.varint();
    hasKey = in.field(key);
    hasValue = in.field(value);
    headersLeft = in.varint();
    if (headersLeft < 0) {
      throw new InvalidRecordException("A record counts fewer than no headers");
    }
    int headersStart = in.position();
    for (int header = 0; header < headersLeft; header++) {
      readHeader();
    }
    in.checkRecordIsRead();
    in.seek(headersStart);
  }

  private void readHeader() {
    if (!in.field(headerKey)) {
      throw new InvalidRecordException("A header has no key");
    }
    hasHeaderValue = in.field(headerValue);
  }

  private boolean openNextBatch() {
    in.checkBatchIsRead();
    if (nextBatch == batches.limit()) {
      return false;
    }
    int at = nextBatch;
    nextBatch = BatchHeader.end(batches, at);
    if (BatchHeader.isOld(batches, at)) {
      openOldMessage(at);
      return true;
    }
    if (verifyChecksums) {
      verify(at);
    }
    int attributes = batches.getShort(at + BatchHeader.ATTRIBUTES);
    long producerId = batches.getLong(at + BatchHeader.PRODUCER_ID);
    boolean isControl = (attributes & BatchHeader.CONTROL_BIT) != 0;
    boolean isAborted =
        (attributes & BatchHeader.TRANSACTIONAL_BIT) != 0
            && aborted.covers(producerId, BatchHeader.lastOffset(batches, at));
    if (isControl && isAborted) {
      openRecords(at, attributes);
      readMarker(producerId);
    } else if (!isControl && !isAborted) {
      openRecords(at, attributes);
    }
    return true;
  }

  private void verify(int at) {
    int from = at + BatchHeader.ATTRIBUTES;
    checksum.reset();
    checksum.update(batches.array(), batches.arrayOffset() + from, nextBatch - from);
    if ((int) checksum.getValue() != batches.getInt(at + BatchHeader.CHECKSUM)) {
      throw new CorruptRecordException(
          "The checksum of the batch at offset %d is wrong".formatted(batches.getLong(at)));
    }
  }

  private void openRecords(int at, int attributes) {
    boolean appendTime = (attributes & BatchHeader.LOG_APPEND_TIME_BIT) != 0;
    timestampType = appendTime ? TimestampType.LOG_APPEND_TIME : TimestampType.CREATE_TIME;
    baseTimestamp =
        batches.getLong(at + (appendTime ? BatchHeader.MAX_TIMESTAMP : BatchHeader.BASE_TIMESTAMP));
    baseOffset = batches.getLong(at);
    recordsLeft = batches.getInt(at + BatchHeader.RECORD_COUNT);
    if (recordsLeft < 0) {
      throw new InvalidRecordException("A batch counts fewer than no records");
    }
    int from = at + BatchHeader.SIZE;
    int codec = attributes & BatchHeader.CODEC_BITS;
    // Compaction leaves empty batches, to remember their producers.
    if (codec == 0 || recordsLeft == 0) {
      in.open(
          batches.array(),
          batches.arrayOffset() + from,
          batches.arrayOffset() + (recordsLeft == 0 ? from : nextBatch));
    } else {
      in.open(
          Compression.of(CompressionType.forId(codec))
              .build()
              .wrapForInput(
                  batches.slice(from, nextBatch - from), RecordBatch.MAGIC_VALUE_V2, codecBuffers));
    }
  }

  private void readMarker(long producerId) {
    while (recordsLeft > 0) {
      readRecord();
      if (hasKey
          && ControlRecordType.parse(ByteBuffer.wrap(key.toArray())) == ControlRecordType.ABORT) {
        aborted.end(producerId);
      }
    }
  }

  /** The formats before Kafka 0.11 are rare enough to be left to kafka-clients, objects and all. */
  private void openOldMessage(int at) {
    RecordBatch message =
        MemoryRecords.readableRecords(batches.slice(at, nextBatch - at))
            .batches()
            .iterator()
            .next();
    if (verifyChecksums) {
      message.ensureValid();
    }
    timestampType = message.timestampType();
    oldRecords = message.iterator();
  }

  private void take(Record old) {
    if (verifyChecksums) {
      old.ensureValid();
    }
    offset = old.offset();
    timestamp = old.timestamp();
    hasKey = HeapBuffers.view(old.key(), key) != null;
    hasValue = HeapBuffers.view(old.value(), value) != null;
    headersLeft = 0;
  }
}
