package dev.millrace.internal.bytes;

import dev.millrace.errors.MillraceException;
import java.util.Arrays;

/** A buffer that grows to the largest content it has held and then allocates no more. */
public final class BytesBuilder {
  /** The largest single value or row. */
  public static final int MAX_BYTES = 1 << 30;

  private final Bytes view = new Bytes();
  private byte[] array = new byte[64];
  private int length;

  public BytesBuilder clear() {
    length = 0;
    return this;
  }

  public int length() {
    return length;
  }

  /** Cuts the content short, or takes in bytes written into space that was reserved. */
  public void setLength(int newLength) {
    length = newLength;
  }

  /** The backing array, which appending or reserving may replace. */
  public byte[] array() {
    return array;
  }

  /** Makes room for {@code count} bytes past the end and returns the backing array. */
  public byte[] reserve(long count) {
    if (count > array.length - length) {
      grow(count);
    }
    return array;
  }

  public BytesBuilder append(byte value) {
    reserve(1)[length++] = value;
    return this;
  }

  /** Appends an ASCII character. */
  public BytesBuilder append(char ascii) {
    return append((byte) ascii);
  }

  public BytesBuilder append(byte[] source, int offset, int count) {
    byte[] target = reserve(count);
    int at = length;
    if (count >= Long.BYTES && count <= 2 * Long.BYTES) {
      // Two words that may overlap cost less than the call that arraycopy makes.
      int lastAt = count - Long.BYTES;
      long last = LittleEndian.getLong(source, offset + lastAt);
      LittleEndian.putLong(target, at, LittleEndian.getLong(source, offset));
      LittleEndian.putLong(target, at + lastAt, last);
    } else {
      System.arraycopy(source, offset, target, at, count);
    }
    length = at + count;
    return this;
  }

  public BytesBuilder append(byte[] source) {
    return append(source, 0, source.length);
  }

  public BytesBuilder append(Bytes source) {
    return append(source.array(), source.offset(), source.length());
  }

  public BytesBuilder appendAscii(String ascii) {
    byte[] target = reserve(ascii.length());
    for (int i = 0; i < ascii.length(); i++) {
      target[length++] = (byte) ascii.charAt(i);
    }
    return this;
  }

  /** Appends four little-endian bytes. */
  public BytesBuilder putInt(int value) {
    LittleEndian.putInt(reserve(Integer.BYTES), length, value);
    length += Integer.BYTES;
    return this;
  }

  /** Appends eight little-endian bytes. */
  public BytesBuilder putLong(long value) {
    LittleEndian.putLong(reserve(Long.BYTES), length, value);
    length += Long.BYTES;
    return this;
  }

  /** The content, valid until this builder next changes. */
  public Bytes view() {
    return view.wrap(array, 0, length);
  }

  private void grow(long count) {
    if (count > MAX_BYTES - length) {
      throw new MillraceException(
          "VALUE_TOO_LARGE", "A value would be larger than the limit of 1 GiB. Make it smaller.");
    }
    array = Arrays.copyOf(array, (int) Math.min(MAX_BYTES, Math.max(length + count, 2L * length)));
  }

  @Override
  public String toString() {
    return view().toString();
  }
}
