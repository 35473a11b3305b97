package dev.millrace.internal.changelog;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.state.KeyGroupRange;
import dev.millrace.internal.state.StoredKey;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32C;

/** Steps through the records of some key groups of a {@link SortedLog}, checking each block. */
final class LogReader implements Closeable {
  /** The blocks of a short log are small, so one read takes in several. */
  private static final int READ_BYTES = 1 << 15;

  private final SortedLog log;
  private final KeyGroupRange range;

  private final InputStream input;
  private final CRC32C checksum = new CRC32C();
  private final Bytes key = new Bytes();
  private final BytesBuilder buffer;
  private boolean started;
  // Offsets in the buffer: of this record, of the next, and of what has not been taken yet.
  private int offset;
  private int nextOffset;
  private int taken;
  private long position;

  LogReader(SortedLog log, KeyGroupRange range, BytesBuilder buffer) throws IOException {
    this.log = log;
    this.range = range;
    this.buffer = buffer.clear();
    this.input = log.open();
  }

  /** Moves to the next record; false, once, if there is none. */
  boolean advance() throws IOException {
    if (nextOffset == taken && !readBlock()) {
      return false;
    }
    offset = nextOffset;
    nextOffset += Records.length(array(), offset);
    long previous = position;
    position = StoredKey.position(Records.key(array(), offset, key));
    if (position < previous) {
      throw new DamagedFileException(log.describe(), "is out of order");
    }
    return true;
  }

  byte[] array() {
    return buffer.array();
  }

  int offset() {
    return offset;
  }

  long position() {
    return position;
  }

  @Override
  public void close() throws IOException {
    input.close();
  }

  private boolean readBlock() throws IOException {
    if (!started) {
      started = true;
      int header = take(SortedLog.FILE_HEADER_BYTES);
      if (intAt(header) != SortedLog.MAGIC || intAt(header + 4) != SortedLog.VERSION) {
        throw new DamagedFileException(log.describe(), "is not a state log of format 1");
      }
    }
    while (true) {
      int header = take(SortedLog.BLOCK_HEADER_BYTES);
      check(header, 12, intAt(header + 12));
      int group = intAt(header);
      int length = intAt(header + 4);
      int recordsChecksum = intAt(header + 8);
      if (group >= range.end()) {
        return false;
      }
      if (group >= range.first()) {
        nextOffset = take(length);
        check(nextOffset, length, recordsChecksum);
        return true;
      }
      int buffered = Math.min(length, buffer.length() - taken);
      taken += buffered;
      input.skipNBytes(length - buffered);
    }
  }

  /** Gives the offset in the buffer of the next bytes of the log. */
  private int take(int count) throws IOException {
    int left = buffer.length() - taken;
    if (left < count) {
      System.arraycopy(array(), taken, array(), 0, left);
      buffer.setLength(left);
      taken = 0;
      int wanted = Math.max(count, READ_BYTES) - left;
      buffer.setLength(left + input.readNBytes(buffer.reserve(wanted), left, wanted));
      if (buffer.length() < count) {
        throw new DamagedFileException(log.describe(), "ends too early");
      }
    }
    taken += count;
    return taken - count;
  }

  private int intAt(int at) {
    return LittleEndian.getInt(array(), at);
  }

  private void check(int at, int count, int expected) throws DamagedFileException {
    if (LogWriter.crc(checksum, array(), at, count) != expected) {
      throw new DamagedFileException(log.describe(), "fails its checksum");
    }
  }
}
