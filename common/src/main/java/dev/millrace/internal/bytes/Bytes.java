package dev.millrace.internal.bytes;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * A view of a run of bytes that someone else owns. It is re-pointed, not re-created, so whoever
 * needs the content past the current row copies it.
 */
public final class Bytes {
  private static final byte[] NONE = {};

  private byte[] array = NONE;
  private int offset;
  private int length;

  public static Bytes of(byte[] array) {
    return new Bytes().wrap(array, 0, array.length);
  }

  public static Bytes utf8(String text) {
    return of(text.getBytes(StandardCharsets.UTF_8));
  }

  @SuppressWarnings("ReferenceEquality")
  public Bytes wrap(byte[] newArray, int newOffset, int newLength) {
    if (array != newArray) { // Skips the collector's write barrier in the usual case.
      array = newArray;
    }
    offset = newOffset;
    length = newLength;
    return this;
  }

  public Bytes wrap(Bytes other) {
    return wrap(other.array, other.offset, other.length);
  }

  /** Views {@code count} bytes of {@code other}, from its position {@code from}. */
  public Bytes slice(Bytes other, int from, int count) {
    return wrap(other.array, other.offset + from, count);
  }

  public byte[] array() {
    return array;
  }

  public int offset() {
    return offset;
  }

  public int length() {
    return length;
  }

  public int end() {
    return offset + length;
  }

  public byte byteAt(int index) {
    return array[offset + index];
  }

  public boolean contentEquals(Bytes other) {
    return Arrays.equals(array, offset, end(), other.array, other.offset, other.end());
  }

  /** Unsigned order, which for UTF-8 is the order of code points. */
  public int compare(Bytes other) {
    return Arrays.compareUnsigned(array, offset, end(), other.array, other.offset, other.end());
  }

  public byte[] toArray() {
    return Arrays.copyOfRange(array, offset, end());
  }

  /** The content decoded as UTF-8. */
  @Override
  public String toString() {
    return new String(array, offset, length, StandardCharsets.UTF_8);
  }
}
