package dev.millrace.internal.kafka.direct.fetch;

import dev.millrace.internal.bytes.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * The records of one batch, as bytes to step through. Plain ones stay where they were received.
 * Compressed ones pass through a window, so a batch never needs more memory than its largest
 * record.
 */
final class RecordBytes implements AutoCloseable {
  private static final int WINDOW_SIZE = 64 << 10;
  private static final int LONGEST_VARINT = 5;
  private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 8;

  private byte[] window = new byte[0];
  private @Nullable InputStream stream;
  private byte[] array = window;
  private int at;
  private int end;
  private int recordEnd;

  void open(byte[] plain, int from, int until) {
    close();
    array = plain;
    at = from;
    recordEnd = from;
    end = until;
  }

  void open(InputStream decompressed) {
    open(window, 0, 0);
    stream = decompressed;
  }

  /** Steps into the next record, whatever is left of the present one. */
  void nextRecord() {
    at = recordEnd;
    has(LONGEST_VARINT);
    int size = varint();
    if (size < 0 || at > end || !has(size)) {
      throw new InvalidRecordException("A record runs past the end of its batch");
    }
    recordEnd = at + size;
  }

  /** Fails if the record's fields are not as long as the record said it was. */
  void checkRecordIsRead() {
    if (at != recordEnd) {
      throw new InvalidRecordException("A record's fields do not add up to its size");
    }
  }

  /** Fails if the batch holds more than the records that it counted. */
  void checkBatchIsRead() {
    at = recordEnd;
    if (has(1)) {
      throw new InvalidRecordException("A batch holds more records than it counts");
    }
  }

  int position() {
    return at;
  }

  /** Goes to another place in the present record. */
  void seek(int position) {
    at = position;
  }

  /** Points {@code into} at a field that starts with its length; returns false for a null one. */
  boolean field(Bytes into) {
    int length = varint();
    if (length < 0) {
      return false;
    }
    if (length > recordEnd - at) {
      throw new InvalidRecordException("A field runs past the end of its record");
    }
    into.wrap(array, at, length);
    at += length;
    return true;
  }

  int varint() {
    return (int) varlong();
  }

  long varlong() {
    long value = array[at++];
    if (value < 0) {
      value &= 0x7f;
      byte next;
      int shift = 7;
      do {
        next = array[at++];
        value |= (next & 0x7fL) << shift;
        shift += 7;
      } while (next < 0);
    }
    return (value >>> 1) ^ -(value & 1);
  }

  /** Lets go of the codec, which may hold native memory. */
  @Override
  public void close() {
    if (stream != null) {
      org.apache.kafka.common.utils.Utils.closeQuietly(stream, "a batch's codec");
      stream = null;
    }
  }

  private boolean has(int count) {
    return end - at >= count || (stream != null && refill(stream, count));
  }

  private boolean refill(InputStream from, int count) {
    System.arraycopy(window, at, window, 0, end - at);
    end -= at;
    at = 0;
    recordEnd = 0;
    try {
      while (end < count) {
        // It grows with what really comes, so a false size costs no memory.
        if (end == window.length) {
          window =
              Arrays.copyOf(window, (int) Math.min(LARGEST_ARRAY, Math.max(WINDOW_SIZE, 2L * end)));
          array = window;
        }
        int read = from.read(window, end, window.length - end);
        if (read <= 0) {
          close();
          return false;
        }
        end += read;
      }
      return true;
    } catch (IOException damaged) {
      throw new KafkaException("A batch cannot be decompressed", damaged);
    }
  }
}
