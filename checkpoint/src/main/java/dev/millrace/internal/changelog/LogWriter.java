package dev.millrace.internal.changelog;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.state.KeyGroups;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32C;

/** Writes a {@link SortedLog}. */
final class LogWriter {
  private final OutputStream output;
  private final CRC32C checksum = new CRC32C();
  private final BytesBuilder block;

  LogWriter(OutputStream output, BytesBuilder block) throws IOException {
    this.output = output;
    this.block = block;
    block.clear().putInt(SortedLog.MAGIC).putInt(SortedLog.VERSION);
    output.write(block.array(), 0, block.length());
  }

  /** The caller appends the block's records. */
  BytesBuilder beginBlock() {
    return block.clear().putLong(0).putLong(0);
  }

  void endBlock(int keyGroup) throws IOException {
    byte[] array = block.array();
    int length = block.length() - SortedLog.BLOCK_HEADER_BYTES;
    if (length > 0 || keyGroup == KeyGroups.COUNT) {
      LittleEndian.putInt(array, 0, keyGroup);
      LittleEndian.putInt(array, 4, length);
      LittleEndian.putInt(array, 8, crc(checksum, array, SortedLog.BLOCK_HEADER_BYTES, length));
      LittleEndian.putInt(array, 12, crc(checksum, array, 0, 12));
      output.write(array, 0, block.length());
    }
  }

  void finish() throws IOException {
    beginBlock();
    endBlock(KeyGroups.COUNT);
  }

  static int crc(CRC32C checksum, byte[] array, int offset, int length) {
    checksum.reset();
    checksum.update(array, offset, length);
    return (int) checksum.getValue();
  }
}
