package dev.millrace.internal.io.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.bytes.Bytes;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A listed file's text as UTF-8, whatever its encoding and compression. Later growth is left out.
 */
public final class TextFile {
  private static final int LONGEST_MARK = 3;

  private final FileListing.Entry entry;
  private final Charset encoding;
  private final int maxLineBytes;

  TextFile(FileListing.Entry entry, Charset encoding, int maxLineBytes) {
    this.entry = entry;
    this.encoding = encoding;
    this.maxLineBytes = maxLineBytes;
  }

  public Path path() {
    return entry.path();
  }

  /** The records from the first on; with no framing, the lines. */
  public LineScanner records(@Nullable Framing framing) throws IOException {
    return new LineScanner(
        entry.path(), open(framing != null && framing.isBinary()), maxLineBytes, framing);
  }

  /** The start of the text, cut after its last whole line if there is more. */
  public Bytes head(int maxBytes) throws IOException {
    try (InputStream text = open(false)) {
      byte[] head = text.readNBytes(maxBytes);
      int end = head.length;
      while (head.length == maxBytes && end > 0 && head[end - 1] != '\n' && head[end - 1] != '\r') {
        end--;
      }
      return new Bytes().wrap(head, 0, end == 0 ? head.length : end);
    }
  }

  private InputStream open(boolean binary) throws IOException {
    InputStream file = new Prefix(new FileInputStream(entry.path().toFile()), entry.size());
    try {
      boolean zipped = entry.size() > 0 && entry.name().toLowerCase(Locale.ROOT).endsWith(".gz");
      InputStream bytes = zipped ? new GZIPInputStream(file, 1 << 16) : file;
      return binary ? bytes : decode(new PushbackInputStream(bytes, LONGEST_MARK));
    } catch (IOException failed) {
      file.close();
      throw failed;
    }
  }

  /** A byte order mark beats the option. */
  private InputStream decode(PushbackInputStream bytes) throws IOException {
    byte[] start = bytes.readNBytes(LONGEST_MARK);
    String hex = HexFormat.of().formatHex(start);
    if (hex.equals("efbbbf")) {
      return bytes;
    }
    bytes.unread(start);
    Charset charset =
        hex.startsWith("fffe") || hex.startsWith("feff") ? StandardCharsets.UTF_16 : encoding;
    return charset.equals(UTF_8) ? bytes : new Utf8Stream(new InputStreamReader(bytes, charset));
  }

  /** The first bytes of a file. */
  private static final class Prefix extends FilterInputStream {
    private long left;

    Prefix(InputStream file, long length) {
      super(file);
      this.left = length;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = left == 0 ? -1 : in.read(into, offset, (int) Math.min(length, left));
      left -= Math.max(0, count);
      return count;
    }

    @Override
    public long skip(long count) throws IOException {
      long skipped = in.skip(Math.min(count, left));
      left -= skipped;
      return skipped;
    }
  }
}
