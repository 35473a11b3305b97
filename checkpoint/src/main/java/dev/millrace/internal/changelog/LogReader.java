package dev.millrace.internal.changelog;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32C;

/** Reads the blocks of a {@link SortedLog} in order, checking each. */
final class LogReader implements Closeable {
  private final SortedLog log;
  private final InputStream input;
  private final CRC32C checksum = new CRC32C();

  private int group = -1;
  private int length;
  private int recordsChecksum;

  LogReader(SortedLog log) throws IOException {
    this.log = log;
    this.input = log.open();
  }

  /** Appends the records of a key group. Groups must be asked for in ascending order. */
  void read(int keyGroup, BytesBuilder target) throws IOException {
    if (group < 0) {
      byte[] header = readPastEnd(target, SortedLog.FILE_HEADER_BYTES);
      if (LittleEndian.getInt(header, target.length()) != SortedLog.MAGIC
          || LittleEndian.getInt(header, target.length() + 4) != SortedLog.VERSION) {
        throw new DamagedFileException(log.describe(), "is not a state log of format 1");
      }
      readBlockHeader(target);
    }
    while (group < keyGroup) {
      input.skipNBytes(length);
      readBlockHeader(target);
    }
    if (group == keyGroup) {
      check(readPastEnd(target, length), target.length(), length, recordsChecksum);
      target.setLength(target.length() + length);
      readBlockHeader(target);
    }
  }

  @Override
  public void close() throws IOException {
    input.close();
  }

  private void readBlockHeader(BytesBuilder target) throws IOException {
    byte[] header = readPastEnd(target, SortedLog.BLOCK_HEADER_BYTES);
    int at = target.length();
    check(header, at, 12, LittleEndian.getInt(header, at + 12));
    group = LittleEndian.getInt(header, at);
    length = LittleEndian.getInt(header, at + 4);
    recordsChecksum = LittleEndian.getInt(header, at + 8);
  }

  /** Headers go there too, since the JDK's streams allocate whenever the array changes. */
  private byte[] readPastEnd(BytesBuilder target, int count) throws IOException {
    byte[] array = target.reserve(count);
    if (input.readNBytes(array, target.length(), count) < count) {
      throw new DamagedFileException(log.describe(), "ends too early");
    }
    return array;
  }

  private void check(byte[] array, int offset, int count, int expected)
      throws DamagedFileException {
    if (LogWriter.crc(checksum, array, offset, count) != expected) {
      throw new DamagedFileException(log.describe(), "fails its checksum");
    }
  }
}
