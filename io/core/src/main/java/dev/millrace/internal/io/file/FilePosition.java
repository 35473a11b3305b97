package dev.millrace.internal.io.file;

import dev.millrace.errors.MillraceException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far one file has been read. Its text is part of the checkpoint format.
 *
 * @param offset bytes of UTF-8 text, after decompression and any byte order mark
 * @param checksum of the text's start, which tells a file that grew from one that was replaced
 * @param size the file's size if it was read to its end, else {@link #UNFINISHED}
 */
record FilePosition(long offset, long lineEnds, long checksum, long size, long modifiedMillis) {
  static final long UNFINISHED = -1;
  static final FilePosition START = new FilePosition(0, 0, 0, UNFINISHED, 0);

  static FilePosition parse(@Nullable String text) {
    if (text == null) {
      return START;
    }
    if (!text.matches("-?\\d+(:-?\\d+){4}")) {
      throw new MillraceException(
          "CHECKPOINT_OF_ANOTHER_SOURCE",
          "The checkpoint's positions are not those of files. Rename the source, or use a new checkpoint location.");
    }
    long[] parts = Stream.of(text.split(":")).mapToLong(Long::parseLong).toArray();
    return new FilePosition(parts[0], parts[1], parts[2], parts[3], parts[4]);
  }

  String text() {
    return offset + ":" + lineEnds + ":" + checksum + ":" + size + ":" + modifiedMillis;
  }

  boolean isAtEndOf(FileListing.Entry file) {
    return size == file.size() && modifiedMillis == file.modifiedMillis();
  }
}
