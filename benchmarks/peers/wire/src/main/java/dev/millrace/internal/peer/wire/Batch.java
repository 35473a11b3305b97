package dev.millrace.internal.peer.wire;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** An outgoing record batch: uncompressed, and without a producer id. */
final class Batch {
  static final int LENGTH_AT = 8;
  static final int LENGTH_END = 12;
  static final int CHECKSUM_AT = 17;
  static final int CHECKSUM_END = 21;
  static final int LAST_OFFSET_DELTA_AT = 23;
  static final int HEADER_BYTES = 61;

  private final ByteBuffer buffer = ByteBuffer.allocate(2 << 20).position(HEADER_BYTES);
  private final CRC32C checksum = new CRC32C();
  private int count;

  boolean isEmpty() {
    return count == 0;
  }

  /** The value is the start of {@code bytes}, and the key is a part of it. */
  void add(byte[] bytes, int keyAt, int keyLength, int valueLength) {
    Varints.write(
        buffer,
        3
            + Varints.width(count)
            + Varints.width(keyLength)
            + keyLength
            + Varints.width(valueLength)
            + valueLength);
    buffer.putShort((short) 0); // Attributes and timestamp delta.
    Varints.write(buffer, count++);
    Varints.write(buffer, keyLength);
    buffer.put(bytes, keyAt, keyLength);
    Varints.write(buffer, valueLength);
    buffer.put(bytes, 0, valueLength).put((byte) 0); // No headers.
  }

  /** Writes the size and the batch, and starts a new one. */
  void moveTo(ByteBuffer request, long nowMillis) {
    int size = buffer.flip().limit();
    buffer
        .putLong(0)
        .putInt(size - LENGTH_END)
        .putInt(-1)
        .put((byte) 2); // Offset, length, epoch, format.
    buffer.putInt(0).putShort((short) 0).putInt(count - 1).putLong(nowMillis).putLong(nowMillis);
    buffer.putLong(-1).putShort((short) -1).putInt(-1).putInt(count); // Producer, epoch, sequence.
    checksum.reset();
    checksum.update(buffer.array(), CHECKSUM_END, size - CHECKSUM_END);
    request.putInt(size).put(buffer.putInt(CHECKSUM_AT, (int) checksum.getValue()).rewind());
    buffer.clear().position(HEADER_BYTES);
    count = 0;
  }
}
