package dev.millrace.internal.changelog;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.state.KeyGroupRange;
import dev.millrace.internal.state.StoredKey;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.zip.CRC32C;

/** Steps through the records of some key groups of a {@link SortedLog}, checking each block. */
final class LogReader implements Closeable {
  static final Comparator<LogReader> BY_POSITION_THEN_AGE =
      (left, right) ->
          left.position != right.position
              ? Long.compare(left.position, right.position)
              : Integer.compare(left.age, right.age);

  private final SortedLog log;
  private final KeyGroupRange range;
  private final int age;
  private final InputStream input;
  private final CRC32C checksum = new CRC32C();
  private final Bytes key = new Bytes();
  // Headers go here too, since the JDK's streams allocate whenever the array changes.
  private final BytesBuilder block;

  private boolean started;
  private int offset;
  private int nextOffset;
  private long position;

  /** The age is lowest for the newest of the logs that are read together. */
  LogReader(SortedLog log, KeyGroupRange range, int age, BytesBuilder block) throws IOException {
    this.log = log;
    this.range = range;
    this.age = age;
    this.block = block.clear();
    this.input = log.open();
  }

  /** Moves to the next record; false, once, if there is none. */
  boolean advance() throws IOException {
    if (nextOffset == block.length() && !readBlock()) {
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
    return block.array();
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
      byte[] header = read(SortedLog.FILE_HEADER_BYTES);
      if (LittleEndian.getInt(header, 0) != SortedLog.MAGIC
          || LittleEndian.getInt(header, 4) != SortedLog.VERSION) {
        throw new DamagedFileException(log.describe(), "is not a state log of format 1");
      }
    }
    while (true) {
      byte[] header = read(SortedLog.BLOCK_HEADER_BYTES);
      check(header, 12, LittleEndian.getInt(header, 12));
      int group = LittleEndian.getInt(header, 0);
      int length = LittleEndian.getInt(header, 4);
      int recordsChecksum = LittleEndian.getInt(header, 8);
      if (group >= range.end()) {
        return false;
      }
      if (group >= range.first()) {
        check(read(length), length, recordsChecksum);
        nextOffset = 0;
        return true;
      }
      input.skipNBytes(length);
    }
  }

  private byte[] read(int count) throws IOException {
    byte[] array = block.clear().reserve(count);
    if (input.readNBytes(array, 0, count) < count) {
      throw new DamagedFileException(log.describe(), "ends too early");
    }
    block.setLength(count);
    return array;
  }

  private void check(byte[] array, int count, int expected) throws DamagedFileException {
    if (LogWriter.crc(checksum, array, 0, count) != expected) {
      throw new DamagedFileException(log.describe(), "fails its checksum");
    }
  }
}
