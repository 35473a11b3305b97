package dev.millrace.internal.changelog;

import java.io.IOException;
import java.io.InputStream;

/**
 * A file of changes, in ascending {@link dev.millrace.internal.state.StoredKey#position}, with at
 * most one change for a key. A large key group takes several blocks.
 *
 * <pre>
 * file:  | "MRLG" | version | block ... | end block, of key group 1024 and no records |
 * block: | key group | length of records | CRC-32C of records | CRC-32C of these three | records |
 * </pre>
 */
public interface SortedLog {
  int MAGIC = 'M' | 'R' << 8 | 'L' << 16 | 'G' << 24;
  int VERSION = 1;
  int FILE_HEADER_BYTES = 8;
  int BLOCK_HEADER_BYTES = 16;

  InputStream open() throws IOException;

  long bytes();

  /** For messages. */
  String describe();
}
