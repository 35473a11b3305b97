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
  // One array for every read, since the JDK's streams allocate whenever the array changes.
  private final BytesBuilder buffer = new BytesBuilder();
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
      byte[] header = fill(SortedLog.FILE_HEADER_BYTES);
      if (LittleEndian.getInt(header, 0) != SortedLog.MAGIC
          || LittleEndian.getInt(header, 4) != SortedLog.VERSION) {
        throw new DamagedFileException(log.describe(), "is not a state log of format 1");
      }
      readBlockHeader();
    }
    while (group < keyGroup) {
      input.skipNBytes(length);
      readBlockHeader();
    }
    if (group == keyGroup) {
      byte[] records = fill(length);
      check(records, length, recordsChecksum);
      target.append(records, 0, length);
      readBlockHeader();
    }
  }

  @Override
  public void close() throws IOException {
    input.close();
  }

  private void readBlockHeader() throws IOException {
    byte[] header = fill(SortedLog.BLOCK_HEADER_BYTES);
    check(header, 12, LittleEndian.getInt(header, 12));
    group = LittleEndian.getInt(header, 0);
    length = LittleEndian.getInt(header, 4);
    recordsChecksum = LittleEndian.getInt(header, 8);
  }

  private byte[] fill(int count) throws IOException {
    byte[] array =
        buffer.array().length >= count ? buffer.array() : buffer.reserve(count + count / 4L);
    if (input.readNBytes(array, 0, count) < count) {
      throw new DamagedFileException(log.describe(), "ends too early");
    }
    return array;
  }

  private void check(byte[] array, int count, int expected) throws DamagedFileException {
    if (LogWriter.crc(checksum, array, 0, count) != expected) {
      throw new DamagedFileException(log.describe(), "fails its checksum");
    }
  }
}
