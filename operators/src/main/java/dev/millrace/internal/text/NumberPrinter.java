package dev.millrace.internal.text;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.row.Decimal;

/** Appends numbers as CAST to STRING spells them. */
public final class NumberPrinter {
  private static final int WORD_DIGITS = 8;
  private static final long ONE_WORD = 100_000_000;
  private static final long TWO_WORDS = ONE_WORD * ONE_WORD;

  private NumberPrinter() {}

  public static void appendLong(BytesBuilder out, long value) {
    appendPadded(out, value, 1);
  }

  /** Appends at least {@code width} digits, with zeros in front, after any minus sign. */
  public static void appendPadded(BytesBuilder out, long value, int width) {
    if (value < 0) {
      out.append('-');
      if (value == Long.MIN_VALUE) {
        appendPadded(out, -(value / 10), width - 1);
        out.append('8');
        return;
      }
    }
    long magnitude = Math.abs(value);
    appendDigits(out, magnitude, Math.max(width, PowersOfTen.digitCount(magnitude)));
  }

  /**
   * Appends exactly {@code count} digits of a number that is not negative and has no more than
   * that.
   */
  public static void appendDigits(BytesBuilder out, long value, int count) {
    long rest = value;
    int left = count;
    if (left > 2 * WORD_DIGITS) {
      appendDigits(out, rest / TWO_WORDS, left - 2 * WORD_DIGITS);
      rest %= TWO_WORDS;
      left = 2 * WORD_DIGITS;
    }
    if (left > WORD_DIGITS) {
      appendWord(out, rest / ONE_WORD, left - WORD_DIGITS);
      rest %= ONE_WORD;
      left = WORD_DIGITS;
    }
    appendWord(out, rest, left);
  }

  private static void appendWord(BytesBuilder out, long value, int count) {
    int start = out.length();
    long word = DigitWords.spell(value) >>> (Byte.SIZE * (WORD_DIGITS - count));
    LittleEndian.putLong(out.reserve(Long.BYTES), start, word);
    out.setLength(start + count);
  }

  /** The text of {@link Double#toString}. */
  public static void appendDouble(BytesBuilder out, double value) {
    if (!appendSignOrSpecial(out, value)) {
      ShortestDecimal.appendDouble(out, Math.abs(value));
    }
  }

  /** The text of {@link Float#toString}. */
  public static void appendFloat(BytesBuilder out, float value) {
    if (!appendSignOrSpecial(out, value)) {
      ShortestDecimal.appendFloat(out, Math.abs(value));
    }
  }

  /** Every digit of the scale, and never an exponent. */
  public static void appendDecimal(BytesBuilder out, Decimal value) {
    int scale = value.scale();
    if (!value.isCompact() || scale < 0 || value.unscaledLong() == Long.MIN_VALUE) {
      out.appendAscii(value.toString());
    } else if (scale == 0) {
      appendLong(out, value.unscaledLong());
    } else if (value.unscaledLong() < 0) {
      appendWithPoint(out.append('-'), -value.unscaledLong(), scale);
    } else {
      appendWithPoint(out, value.unscaledLong(), scale);
    }
  }

  /** Appends digits that are not negative, with the last {@code places} of them after a point. */
  static void appendWithPoint(BytesBuilder out, long digits, int places) {
    long whole = 0;
    long fraction = digits;
    if (places <= PowersOfTen.MAX_LONG) {
      long unit = PowersOfTen.asLong(places);
      whole = digits / unit;
      fraction -= whole * unit;
    }
    appendDigits(out, whole, PowersOfTen.digitCount(whole));
    appendDigits(out.append('.'), fraction, places);
  }

  /** Returns whether that was the whole number. */
  private static boolean appendSignOrSpecial(BytesBuilder out, double value) {
    if (Double.isNaN(value)) {
      out.appendAscii("NaN");
      return true;
    }
    if (Double.doubleToRawLongBits(value) < 0) {
      out.append('-');
    }
    if (value == 0 || Double.isInfinite(value)) {
      out.appendAscii(value == 0 ? "0.0" : "Infinity");
      return true;
    }
    return false;
  }
}
