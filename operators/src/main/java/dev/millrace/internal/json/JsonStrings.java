package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.text.Utf8;
import java.util.HexFormat;

/** Escapes and unescapes JSON strings. Either way, invalid UTF-8 becomes U+FFFD, as in Spark. */
public final class JsonStrings {
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final String ESCAPE_LETTERS = "bfnrt";
  private static final String ESCAPED_CONTROLS = "\b\f\n\r\t";
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private JsonStrings() {}

  /** Appends the text in quotes, with the escapes that Jackson writes. */
  public static void quote(Bytes text, BytesBuilder out) {
    if (quoteTwoWords(text, out)) {
      return;
    }
    byte[] bytes = text.array();
    int end = text.end();
    out.append('"');
    int i = text.offset();
    while (true) {
      int stop = endOfPlainRun(bytes, i, end);
      out.append(bytes, i, stop - i);
      if (stop == end) {
        break;
      }
      if (bytes[stop] < 0) {
        i = copyNonAscii(bytes, stop, end, out);
      } else {
        escape((char) bytes[stop], out);
        i = stop + 1;
      }
    }
    out.append('"');
  }

  /**
   * Most ids are plain and fit two words that overlap; false, with nothing done, for other text.
   */
  private static boolean quoteTwoWords(Bytes text, BytesBuilder out) {
    int length = text.length();
    if (length < Long.BYTES || length > 2 * Long.BYTES) {
      return false;
    }
    long first = LittleEndian.getLong(text.array(), text.offset());
    long last = LittleEndian.getLong(text.array(), text.end() - Long.BYTES);
    if ((marks(first) | marks(last)) != 0) {
      return false;
    }
    int open = out.length();
    int close = open + 1 + length;
    byte[] array = out.reserve(length + 2L);
    array[open] = '"';
    LittleEndian.putLong(array, open + 1, first);
    LittleEndian.putLong(array, close - Long.BYTES, last);
    array[close] = '"';
    out.setLength(close + 1);
    return true;
  }

  /**
   * Appends JSON that {@link #quote} made valid UTF-8, escaping every character from {@code least}
   * up.
   */
  static void escapeFrom(int least, Bytes json, BytesBuilder out) {
    int i = 0;
    while (i < json.length()) {
      int lead = json.byteAt(i) & 0xFF;
      int length = lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
      int codePoint = length == 1 ? lead : lead & (0x7F >> length);
      for (int k = 1; k < length; k++) {
        codePoint = codePoint << 6 | (json.byteAt(i + k) & 0x3F);
      }
      if (codePoint < least) {
        out.append(json.array(), json.offset() + i, length);
      } else if (Character.isBmpCodePoint(codePoint)) {
        escapeUnit((char) codePoint, out);
      } else {
        escapeUnit(Character.highSurrogate(codePoint), out);
        escapeUnit(Character.lowSurrogate(codePoint), out);
      }
      i += length;
    }
  }

  /** Appends the content of a string whose escapes the scanner has checked. */
  static void decode(Bytes escaped, BytesBuilder out) {
    byte[] bytes = escaped.array();
    int end = escaped.end();
    int i = escaped.offset();
    while (i < end) {
      if (bytes[i] == '\\') {
        i = unescape(bytes, i + 1, end, out);
      } else if (bytes[i] < 0) {
        i = copyNonAscii(bytes, i, end, out);
      } else {
        int stop = endOfPlainRun(bytes, i + 1, end);
        out.append(bytes, i, stop - i);
        i = stop;
      }
    }
  }

  /** The index of the first quote, backslash, control or non-ASCII byte, or else {@code end}. */
  static int endOfPlainRun(byte[] bytes, int from, int end) {
    int i = from;
    for (; i < end && i <= bytes.length - Long.BYTES; i += Long.BYTES) {
      long marks = marks(LittleEndian.getLong(bytes, i));
      if (marks != 0) {
        return Math.min(end, i + (Long.numberOfTrailingZeros(marks) >>> 3));
      }
    }
    while (i < end && bytes[i] >= ' ' && bytes[i] != '"' && bytes[i] != '\\') {
      i++;
    }
    return Math.min(i, end);
  }

  /** Sets the top bit of the first byte that ends a plain run, and maybe those of later ones. */
  private static long marks(long word) {
    // A borrow can mark a byte wrongly, but only above one that is marked rightly.
    long quotes = (word ^ (ONES * '"')) - ONES;
    long backslashes = (word ^ (ONES * '\\')) - ONES;
    return (quotes | backslashes | (word - ONES * ' ') | word) & HIGH_BITS;
  }

  /** The value of four hexadecimal digits, or -1. */
  static int hexUnit(byte[] bytes, int from) {
    int unit = 0;
    for (int i = from; i < from + 4; i++) {
      if (!HexFormat.isHexDigit(bytes[i])) {
        return -1;
      }
      unit = unit << 4 | HexFormat.fromHexDigit(bytes[i]);
    }
    return unit;
  }

  private static void escape(char ascii, BytesBuilder out) {
    int control = ESCAPED_CONTROLS.indexOf(ascii);
    if (ascii >= ' ') {
      out.append('\\').append(ascii);
    } else if (control >= 0) {
      out.append('\\').append(ESCAPE_LETTERS.charAt(control));
    } else {
      escapeUnit(ascii, out);
    }
  }

  private static void escapeUnit(char unit, BytesBuilder out) {
    out.append('\\').append('u');
    for (int shift = 12; shift >= 0; shift -= 4) {
      out.append(HEX.toLowHexDigit(unit >> shift));
    }
  }

  /** Decodes the escape whose letter is at {@code at}, and returns the index after it. */
  private static int unescape(byte[] bytes, int at, int end, BytesBuilder out) {
    if (bytes[at] < 0) {
      return at;
    }
    if (bytes[at] != 'u') {
      int control = ESCAPE_LETTERS.indexOf(bytes[at]);
      out.append(control >= 0 ? ESCAPED_CONTROLS.charAt(control) : (char) bytes[at]);
      return at + 1;
    }
    char unit = (char) hexUnit(bytes, at + 1);
    int next = at + 5;
    if (next + 6 <= end && bytes[next] == '\\' && bytes[next + 1] == 'u') {
      char low = (char) hexUnit(bytes, next + 2);
      if (Character.isSurrogatePair(unit, low)) {
        Utf8.append(Character.toCodePoint(unit, low), out);
        return next + 6;
      }
    }
    Utf8.append(Character.isSurrogate(unit) ? '?' : unit, out);
    return next;
  }

  /** Copies a run of bytes above ASCII, repairing it, and returns the index after it. */
  private static int copyNonAscii(byte[] bytes, int from, int end, BytesBuilder out) {
    int copied = from;
    int i = from;
    while (i < end && bytes[i] < 0) {
      int length = Utf8.sequenceLength(bytes, i, end);
      if (length < 0) {
        Utf8.append(Utf8.REPLACEMENT, out.append(bytes, copied, i - copied));
        copied = i - length;
      }
      i += Math.abs(length);
    }
    out.append(bytes, copied, i - copied);
    return i;
  }
}
