package dev.millrace.internal.time;

import dev.millrace.internal.text.Ascii;
import dev.millrace.internal.text.PowersOfTen;

/** A position in a piece of text, for the parsers of this package. */
final class TextCursor {
  byte[] text = {};
  int at;
  int end;

  @SuppressWarnings("ReferenceEquality")
  void start(byte[] newText, int from, int to) {
    if (text != newText) {
      text = newText;
    } // Skips the collector's write barrier in the usual case.
    at = from;
    end = to;
  }

  void startTrimmed(byte[] newText, int from, int to) {
    int first = Ascii.trimStart(newText, from, to);
    start(newText, first, Ascii.trimEnd(newText, first, to));
  }

  boolean atEnd() {
    return at == end;
  }

  boolean accept(char expected) {
    if (at < end && text[at] == expected) {
      at++;
      return true;
    }
    return false;
  }

  /** Passes over the word, in any letter case, if it comes next. */
  boolean accept(String word) {
    boolean found = Ascii.startsWithIgnoreCase(text, at, end, word);
    if (found) {
      at += word.length();
    }
    return found;
  }

  /** Passes over any sign and returns whether it was a minus. */
  boolean acceptSign() {
    return !accept('+') && accept('-');
  }

  /** Passes over blanks and returns whether there were any. */
  boolean acceptBlanks() {
    int from = at;
    at = Ascii.trimStart(text, at, end);
    return at > from;
  }

  /** How many digits come next. */
  int digitsAhead() {
    int stop = at;
    while (stop < end && Ascii.isDigit(text[stop])) {
      stop++;
    }
    return stop - at;
  }

  /** Reads up to {@code max} digits, at most 18; -1 if there are fewer than {@code min}. */
  long number(int min, int max) {
    int from = at;
    int limit = Math.min(end, from + max);
    int position = from;
    long value = 0;
    for (; position < limit && Ascii.isDigit(text[position]); position++) {
      value = value * 10 + (text[position] - '0');
    }
    at = position;
    return position - from < min ? -1 : value;
  }

  /**
   * Reads up to {@code max} digits that follow a point, as microseconds; finer ones are dropped.
   */
  int fraction(int max) {
    int from = at;
    long value = number(0, Math.min(max, 6));
    value *= PowersOfTen.asLong(6 - (at - from));
    at += Math.min(digitsAhead(), max - (at - from));
    return (int) value;
  }
}
