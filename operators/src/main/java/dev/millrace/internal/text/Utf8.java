package dev.millrace.internal.text;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;

/**
 * Characters of UTF-8 text that need not be valid. Like Spark, it has two views of bad bytes:
 * counting and slicing trust the first byte of a character, and decoding replaces what is broken.
 */
public final class Utf8 {
  public static final int REPLACEMENT = 0xFFFD;

  private Utf8() {}

  /** The position of the character after the one at this position. */
  public static int next(Bytes text, int at) {
    int lead = text.byteAt(at) & 0xFF;
    if (lead < 0xC2 || lead > 0xF4) {
      return at + 1;
    }
    return Math.min(text.length(), at + (lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4));
  }

  /** The position that many characters after {@code from}, or the end of the text. */
  public static int skip(Bytes text, int from, long characters) {
    int at = from;
    for (long i = 0; i < characters && at < text.length(); i++) {
      at = next(text, at);
    }
    return at;
  }

  public static int count(Bytes text) {
    return count(text, text.length());
  }

  /** How many characters start before the position. */
  public static int count(Bytes text, int to) {
    int count = 0;
    for (int at = 0; at < to; at = next(text, at)) {
      count++;
    }
    return count;
  }

  /** The code point at this position; {@link #REPLACEMENT} if it is broken. */
  public static int decode(Bytes text, int at) {
    int lead = text.byteAt(at);
    if (lead >= 0) {
      return lead;
    }
    int length = sequenceLength(text, at);
    if (length < 0) {
      return REPLACEMENT;
    }
    int codePoint = lead & (0x7F >> length);
    for (int i = 1; i < length; i++) {
      codePoint = codePoint << 6 | (text.byteAt(at + i) & 0x3F);
    }
    return codePoint;
  }

  /** The position after the bytes that {@link #decode} reads. */
  public static int afterDecoded(Bytes text, int at) {
    return at + Math.abs(sequenceLength(text, at));
  }

  public static boolean isValid(Bytes text) {
    for (int at = 0; at < text.length(); ) {
      int length = sequenceLength(text, at);
      if (length < 0) {
        return false;
      }
      at += length;
    }
    return true;
  }

  /** The text itself if it is valid, else a copy in {@code out} as decoding reads it. */
  public static Bytes repair(Bytes text, BytesBuilder out) {
    if (isValid(text)) {
      return text;
    }
    for (int at = 0; at < text.length(); at = afterDecoded(text, at)) {
      append(decode(text, at), out);
    }
    return out.view();
  }

  public static int sequenceLength(Bytes text, int at) {
    return text.byteAt(at) >= 0 ? 1 : sequenceLength(text.array(), text.offset() + at, text.end());
  }

  /**
   * The length of a sequence above ASCII, or minus the number of bytes that Java replaces as one.
   */
  public static int sequenceLength(byte[] bytes, int at, int end) {
    int lead = bytes[at] & 0xFF;
    if (lead < 0xC2 || lead > 0xF4 || at + 1 == end) {
      return -1;
    }
    int second = bytes[at + 1] & 0xFF;
    int least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    if (second < least || second > (lead == 0xF4 ? 0x8F : 0xBF)) {
      return -1;
    }
    int length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    for (int i = 2; i < length; i++) {
      if (at + i == end || (bytes[at + i] & 0xC0) != 0x80) {
        return -i;
      }
    }
    boolean surrogate = lead == 0xED && second >= 0xA0;
    return surrogate ? -length : length;
  }

  public static void append(int codePoint, BytesBuilder out) {
    if (codePoint < 0x80) {
      out.append((byte) codePoint);
      return;
    }
    int trailing = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    out.append((byte) ((0xFF80 >> trailing) | (codePoint >> (6 * trailing))));
    for (int shift = 6 * (trailing - 1); shift >= 0; shift -= 6) {
      out.append((byte) (0x80 | ((codePoint >> shift) & 0x3F)));
    }
  }
}
