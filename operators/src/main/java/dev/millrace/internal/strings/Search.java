package dev.millrace.internal.strings;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.text.Utf8;
import java.util.Arrays;

/** Finds one run of bytes in another. Positions count bytes, and -1 stands for none. */
public final class Search {
  private Search() {}

  public static boolean matchesAt(Bytes text, int at, Bytes part) {
    int from = text.offset() + at;
    return at >= 0
        && part.length() <= text.length() - at
        && Arrays.equals(
            text.array(), from, from + part.length(), part.array(), part.offset(), part.end());
  }

  /** The first occurrence that starts at or after {@code from}. */
  public static int forward(Bytes text, Bytes part, int from) {
    int length = part.length();
    if (length == 0) {
      return from;
    }
    byte[] array = text.array();
    byte first = part.byteAt(0);
    for (int at = text.offset() + from; at <= text.end() - length; at++) {
      if (array[at] == first
          && Arrays.equals(array, at, at + length, part.array(), part.offset(), part.end())) {
        return at - text.offset();
      }
    }
    return -1;
  }

  /** The last occurrence that starts at or before {@code from}. */
  public static int backward(Bytes text, Bytes part, int from) {
    int at = Math.min(from, text.length() - part.length());
    while (at >= 0 && !matchesAt(text, at, part)) {
      at--;
    }
    return Math.max(at, -1);
  }

  /** Which character of the text, from 0, is the first to be this code point. */
  public static int characterIndex(Bytes text, int codePoint) {
    int index = 0;
    for (int at = 0; at < text.length(); at = Utf8.afterDecoded(text, at)) {
      if (Utf8.decode(text, at) == codePoint) {
        return index;
      }
      index++;
    }
    return -1;
  }
}
