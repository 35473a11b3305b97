package dev.millrace.internal.io.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;

/** Characters as UTF-8 bytes. */
final class Utf8Stream extends InputStream {
  private final Reader text;
  private final char[] chars = new char[1 << 14];
  private ByteBuffer bytes = ByteBuffer.allocate(0);

  Utf8Stream(Reader text) {
    this.text = text;
  }

  @Override
  public int read() throws IOException {
    return fill() ? Byte.toUnsignedInt(bytes.get()) : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (!fill()) {
      return -1;
    }
    int count = Math.min(length, bytes.remaining());
    bytes.get(into, offset, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  private boolean fill() throws IOException {
    if (!bytes.hasRemaining()) {
      int count = text.read(chars, 0, chars.length - 1);
      if (count < 0) {
        return false;
      }
      if (Character.isHighSurrogate(chars[count - 1])) { // A pair must be encoded together.
        count += Math.max(0, text.read(chars, count, 1));
      }
      bytes = UTF_8.encode(CharBuffer.wrap(chars, 0, count));
    }
    return true;
  }
}
