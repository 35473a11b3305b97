package dev.millrace.internal.strings;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.text.Utf8;

/** The text that a regular expression runs over, in a reused buffer that counts its reads. */
final class Subject implements CharSequence {
  private static final long BASE_READS = 100_000_000;
  private static final long READS_PER_CHARACTER = 100;

  private final String pattern;
  private char[] units = new char[64];
  private int length;
  private long readsLeft;

  Subject(String pattern) {
    this.pattern = pattern;
  }

  void set(Bytes text) {
    if (units.length < text.length()) {
      units = new char[Math.max(text.length(), 2 * units.length)];
    }
    int count = 0;
    for (int at = 0; at < text.length(); ) {
      byte lead = text.byteAt(at);
      if (lead >= 0) {
        units[count++] = (char) lead;
        at++;
      } else {
        count += Character.toChars(Utf8.decode(text, at), units, count);
        at = Utf8.afterDecoded(text, at);
      }
    }
    length = count;
    readsLeft = BASE_READS + READS_PER_CHARACTER * count;
  }

  /** Appends a range as UTF-8. As in Java, half of a surrogate pair becomes a question mark. */
  void append(int from, int to, BytesBuilder out) {
    for (int at = from; at < to; ) {
      int codePoint = Character.codePointAt(units, at, to);
      int count = Character.charCount(codePoint);
      Utf8.append(count == 1 && Character.isSurrogate((char) codePoint) ? '?' : codePoint, out);
      at += count;
    }
  }

  /** The index that many code points in, or the length. */
  int skip(int codePoints) {
    int at = 0;
    for (int i = 0; i < codePoints && at < length; i++) {
      at += Character.charCount(Character.codePointAt(units, at, length));
    }
    return at;
  }

  int codePointsBefore(int index) {
    return Character.codePointCount(units, 0, index);
  }

  @Override
  public int length() {
    return length;
  }

  @Override
  public char charAt(int index) {
    if (--readsLeft < 0) {
      throw tooCostly("backtracks too much");
    }
    return units[index];
  }

  MillraceException tooCostly(String problem) {
    return new MillraceException(
        "REGEX_TOO_COMPLEX",
        ("The regular expression '%s' %s on a text of %d characters. Avoid a repetition inside another,"
                + " and write alternatives of one character as a class, such as [ab]*.")
            .formatted(pattern, problem, length));
  }

  @Override
  public CharSequence subSequence(int from, int to) {
    return new String(units, from, to - from);
  }

  @Override
  public String toString() {
    return new String(units, 0, length);
  }
}
