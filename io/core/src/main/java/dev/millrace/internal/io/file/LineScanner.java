package dev.millrace.internal.io.file;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Cuts text at LF, CRLF or CR, or as a {@link Framing} says, allocating only to hold a longer line
 * than any before.
 */
public final class LineScanner implements Closeable {
  static final String LIMIT_OPTION = "millrace.maxRecordBytes";
  private static final int READ_BYTES = 1 << 16;
  private static final int HEAD_BYTES = 4096;

  private final Path path;
  private final InputStream text;
  private final int maxLineBytes;
  private final @Nullable Framing framing;
  private final boolean binary;
  private final BytesBuilder buffer = new BytesBuilder();
  private final Bytes line = new Bytes();
  private byte[] head = {};
  private boolean exhausted;
  private boolean terminated;

  /** Where the next line starts, in the buffer and in the text. */
  private int start;

  private long offset;
  private long lineEnds;
  private long number;

  LineScanner(Path path, InputStream text, int maxLineBytes, @Nullable Framing framing) {
    this.framing = framing;
    this.binary = framing != null && framing.isBinary();
    this.path = path;
    this.text = text;
    this.maxLineBytes = maxLineBytes;
  }

  /** Cuts text that is already in memory. */
  public static LineScanner over(Bytes text, Framing framing) {
    return new LineScanner(
        Path.of(""),
        new ByteArrayInputStream(text.array(), text.offset(), text.length()),
        text.length(),
        framing);
  }

  /** The next line, valid until the next call, or null at the end. */
  public @Nullable Bytes next() throws IOException {
    number = lineEnds + 1;
    return framing == null ? nextLine() : nextFrame(framing);
  }

  private @Nullable Bytes nextFrame(Framing frames) throws IOException {
    while (true) {
      int available = buffer.length() - start;
      if (available == 0 && exhausted) {
        return null;
      }
      int length = frames.measure(line.wrap(buffer.array(), start, available), exhausted);
      boolean whole = length >= 0 && length <= available;
      if ((length < 0 ? available : length) > maxLineBytes && (whole || !exhausted)) {
        throw tooLong();
      }
      // Text needs two more bytes, which may be its line end.
      if (exhausted || (whole && (binary || length + 1 < available))) {
        Bytes record = take(whole ? length : available, available);
        terminated = whole;
        lineEnds += binary ? (whole ? 1 : 0) : countLineEnds(record);
        return record;
      }
      fill();
    }
  }

  private static int countLineEnds(Bytes text) {
    int count = 0;
    for (int i = 0; i < text.length(); i++) {
      if (text.byteAt(i) == '\r'
          || (text.byteAt(i) == '\n' && (i == 0 || text.byteAt(i - 1) != '\r'))) {
        count++;
      }
    }
    return count;
  }

  private @Nullable Bytes nextLine() throws IOException {
    int length = 0;
    while (true) {
      byte[] bytes = buffer.array();
      int available = buffer.length() - start;
      while (length < available && bytes[start + length] != '\n' && bytes[start + length] != '\r') {
        length++;
      }
      if (length > maxLineBytes) {
        throw tooLong();
      }
      // A CR needs the byte after it, which may be its LF.
      if (exhausted
          || length + 1 < available
          || (length < available && bytes[start + length] == '\n')) {
        return available == 0 ? null : take(length, available);
      }
      fill();
    }
  }

  /** Passes over the line that {@link #next} found too long, without holding it. */
  void skipLine() throws IOException {
    while (true) {
      byte[] bytes = buffer.array();
      while (start < buffer.length() && bytes[start] != '\n' && bytes[start] != '\r') {
        start++;
        offset++;
      }
      if (start < buffer.length() || exhausted) {
        nextLine(); // Takes the line end.
        return;
      }
      fill();
    }
  }

  /** Whether the last line had a line end. */
  public boolean isTerminated() {
    return terminated;
  }

  /** The number of the last line, from 1. */
  public long number() {
    return number;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  boolean isBinary() {
    return binary;
  }

  long offset() {
    return offset;
  }

  long lineEnds() {
    return lineEnds;
  }

  /** A checksum of how the text starts, up to an offset that has been read. */
  long checksum(long upTo) {
    CRC32 checksum = new CRC32();
    checksum.update(head, 0, (int) Math.min(upTo, head.length));
    return checksum.getValue();
  }

  /** Goes to where an earlier reading stopped. False if this is not the text that was read then. */
  boolean resume(FilePosition position) throws IOException {
    fill();
    offset = position.offset();
    lineEnds = position.lineEnds();
    start = (int) Math.min(offset, buffer.length());
    try {
      text.skipNBytes(offset - start);
    } catch (EOFException shorter) {
      return false;
    }
    return checksum(offset) == position.checksum();
  }

  private Bytes take(int length, int available) {
    byte[] bytes = buffer.array();
    line.wrap(bytes, start, length);
    terminated =
        !binary
            && length < available
            && (bytes[start + length] == '\n' || bytes[start + length] == '\r');
    int taken = length;
    if (terminated) {
      taken +=
          length + 1 < available
                  && bytes[start + length] == '\r'
                  && bytes[start + length + 1] == '\n'
              ? 2
              : 1;
      lineEnds++;
    }
    start += taken;
    offset += taken;
    // Files that were joined end to end have marks in the middle.
    if (!binary
        && length >= 3
        && line.byteAt(0) == (byte) 0xEF
        && line.byteAt(1) == (byte) 0xBB
        && line.byteAt(2) == (byte) 0xBF) {
      line.wrap(bytes, line.offset() + 3, length - 3);
    }
    return line;
  }

  private void fill() throws IOException {
    int kept = buffer.length() - start;
    if (start > 0) {
      System.arraycopy(buffer.array(), start, buffer.array(), 0, kept);
      buffer.setLength(kept);
      start = 0;
    }
    int count = text.readNBytes(buffer.reserve(READ_BYTES), kept, READ_BYTES);
    buffer.setLength(kept + count);
    exhausted = count < READ_BYTES;
    if (head.length == 0) {
      head = Arrays.copyOf(buffer.array(), Math.min(count, HEAD_BYTES));
    }
  }

  private MillraceException tooLong() {
    return new MillraceException(
        "RECORD_TOO_LARGE",
        binary
            ? "Record %d of %s is longer than %d bytes. Check the file's format, or raise the option `%s`."
                .formatted(number, path, maxLineBytes, LIMIT_OPTION)
            : "The record at %s, line %d is longer than %d bytes. Write one record on each line, or raise the option `%s`."
                .formatted(path, number, maxLineBytes, LIMIT_OPTION));
  }
}
