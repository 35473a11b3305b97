package dev.millrace.internal.kafka.direct.fetch;

import java.nio.ByteBuffer;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.record.internal.RecordBatch;

/** Reads the header of the record batch that starts at an index of a buffer. */
final class BatchHeader {
  static final int SIZE = 61;

  // The first three are where the formats before Kafka 0.11 have them too.
  private static final int LENGTH = 8;
  private static final int AFTER_LENGTH = 12;
  private static final int MAGIC = 16;
  private static final int LEADER_EPOCH = 12;
  static final int CHECKSUM = 17;
  static final int ATTRIBUTES = 21;
  private static final int LAST_OFFSET_DELTA = 23;
  static final int BASE_TIMESTAMP = 27;
  static final int MAX_TIMESTAMP = 35;
  static final int PRODUCER_ID = 43;
  static final int RECORD_COUNT = 57;

  static final int CODEC_BITS = 0x07;
  static final int LOG_APPEND_TIME_BIT = 0x08;
  static final int TRANSACTIONAL_BIT = 0x10;
  static final int CONTROL_BIT = 0x20;

  private static final int SMALLEST_OLD_MESSAGE = 26;

  private BatchHeader() {}

  /**
   * Whether all of the batch is there. A response is cut at its size limit, wherever that falls.
   */
  static boolean isWhole(ByteBuffer bytes, int at) {
    int left = bytes.limit() - at;
    if (left <= MAGIC) {
      return false;
    }
    long size = AFTER_LENGTH + (long) bytes.getInt(at + LENGTH);
    byte magic = bytes.get(at + MAGIC);
    if (magic < 0
        || magic > RecordBatch.MAGIC_VALUE_V2
        || size < (isOld(bytes, at) ? SMALLEST_OLD_MESSAGE : SIZE)) {
      throw new CorruptRecordException(
          "A batch claims the format %d and %d bytes".formatted(magic, size));
    }
    return size <= left;
  }

  static int end(ByteBuffer bytes, int at) {
    return at + AFTER_LENGTH + bytes.getInt(at + LENGTH);
  }

  static boolean isOld(ByteBuffer bytes, int at) {
    return bytes.get(at + MAGIC) < RecordBatch.MAGIC_VALUE_V2;
  }

  /** An old message starts with its own offset, or with the last of those that it wraps. */
  static long lastOffset(ByteBuffer bytes, int at) {
    return bytes.getLong(at) + (isOld(bytes, at) ? 0 : bytes.getInt(at + LAST_OFFSET_DELTA));
  }

  static int leaderEpoch(ByteBuffer bytes, int at) {
    return isOld(bytes, at)
        ? RecordBatch.NO_PARTITION_LEADER_EPOCH
        : bytes.getInt(at + LEADER_EPOCH);
  }
}
