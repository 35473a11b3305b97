package dev.millrace.internal.changelog;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.state.KeyGroups;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32C;

/** Writes a {@link SortedLog}, gathering small blocks into one write. */
final class LogWriter {
  private static final int FULL_BYTES = 1 << 15;

  /** Linux takes aligned writes into its page cache in large pieces, at half the cost. */
  private static final int WRITE_BYTES = 1 << 17;

  private static final int NO_BLOCK = -1;

  private final OutputStream output;
  private final CRC32C checksum = new CRC32C();
  private final BytesBuilder blocks;
  private int group = NO_BLOCK;
  private int blockStart;

  LogWriter(OutputStream output, BytesBuilder blocks) {
    this.output = output;
    this.blocks = blocks;
    blocks.clear().putInt(SortedLog.MAGIC).putInt(SortedLog.VERSION);
  }

  /** Records must come in the order of their positions. */
  void append(byte[] array, int at, int length) throws IOException {
    int recordGroup = Records.group(array, at);
    if (recordGroup != group || blocks.length() - blockStart >= FULL_BYTES) {
      beginBlock(recordGroup);
    }
    blocks.append(array, at, length);
  }

  void finish() throws IOException {
    beginBlock(KeyGroups.COUNT);
    endBlock();
    write(blocks.length());
  }

  static int crc(CRC32C checksum, byte[] array, int offset, int length) {
    checksum.reset();
    checksum.update(array, offset, length);
    return (int) checksum.getValue();
  }

  private void beginBlock(int keyGroup) throws IOException {
    if (group != NO_BLOCK) {
      endBlock();
    }
    if (blocks.length() >= WRITE_BYTES) {
      write(blocks.length() & -WRITE_BYTES);
    }
    group = keyGroup;
    blockStart = blocks.length();
    blocks.putLong(0).putLong(0);
  }

  private void endBlock() {
    byte[] array = blocks.array();
    int recordsStart = blockStart + SortedLog.BLOCK_HEADER_BYTES;
    int length = blocks.length() - recordsStart;
    LittleEndian.putInt(array, blockStart, group);
    LittleEndian.putInt(array, blockStart + 4, length);
    LittleEndian.putInt(array, blockStart + 8, crc(checksum, array, recordsStart, length));
    LittleEndian.putInt(array, blockStart + 12, crc(checksum, array, blockStart, 12));
  }

  private void write(int count) throws IOException {
    int left = blocks.length() - count;
    output.write(blocks.array(), 0, count);
    System.arraycopy(blocks.array(), count, blocks.array(), 0, left);
    blocks.setLength(left);
  }
}
