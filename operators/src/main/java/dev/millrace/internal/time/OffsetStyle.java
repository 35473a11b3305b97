package dev.millrace.internal.time;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.text.NumberPrinter;

/**
 * One way to spell an offset from UTC.
 *
 * @param prefix what precedes the sign
 * @param zero the whole text for UTC itself
 * @param hourDigits the least number of digits in the hour
 * @param minParts how many of hour, minute and second are always present
 * @param maxParts how many are present unless they are zero
 */
record OffsetStyle(
    String prefix, String zero, int hourDigits, boolean colons, int minParts, int maxParts) {
  static final OffsetStyle ISO = ofLetters(5, "Z");
  static final int INVALID = Integer.MIN_VALUE;
  private static final int MAX_SECONDS = 18 * 3600;

  /** The style of the pattern letter X or x, repeated from one to five times. */
  static OffsetStyle ofLetters(int count, String zero) {
    return new OffsetStyle(
        "", zero, 2, count == 3 || count == 5, count == 1 ? 1 : 2, count <= 3 ? 2 : 3);
  }

  /** {@code GMT+8} or, in full, {@code GMT+08:00}. */
  static OffsetStyle localized(boolean full) {
    return new OffsetStyle("GMT", "GMT", full ? 2 : 1, true, full ? 2 : 1, 3);
  }

  void append(BytesBuilder out, int offsetSeconds) {
    int total = Math.abs(offsetSeconds);
    int second = maxParts == 3 ? total % 60 : 0;
    int minute = total / 60 % 60;
    if (total < 60 && second == 0) {
      out.appendAscii(zero);
      return;
    }
    NumberPrinter.appendPadded(
        out.appendAscii(prefix).append(offsetSeconds < 0 ? '-' : '+'), total / 3600, hourDigits);
    if (minParts > 1 || minute != 0 || second != 0) {
      appendPart(out, minute);
    }
    if (second != 0) {
      appendPart(out, second);
    }
  }

  /** The offset in seconds, or {@link #INVALID}. */
  int parse(TextCursor in) {
    int start = in.at;
    if (in.accept(prefix) && (in.accept('+') || in.accept('-'))) {
      int sign = in.text[in.at - 1] == '-' ? -1 : 1;
      int hour = (int) in.number(hourDigits, 2);
      int minute = parsePart(in);
      int second = minute >= 0 && maxParts == 3 ? parsePart(in) : -1;
      int total = hour * 3600 + Math.max(0, minute) * 60 + Math.max(0, second);
      return hour < 0 || (minute < 0 && minParts > 1) || total > MAX_SECONDS
          ? INVALID
          : sign * total;
    }
    in.at = start;
    return in.accept(zero) ? 0 : INVALID;
  }

  private void appendPart(BytesBuilder out, int value) {
    NumberPrinter.appendDigits(colons ? out.append(':') : out, value, 2);
  }

  private int parsePart(TextCursor in) {
    int start = in.at;
    int value = !colons || in.accept(':') ? (int) in.number(2, 2) : -1;
    if (value < 0 || value > 59) {
      in.at = start;
      return -1;
    }
    return value;
  }
}
