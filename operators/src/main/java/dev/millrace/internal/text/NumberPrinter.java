package dev.millrace.internal.text;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.row.Decimal;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Appends numbers as CAST to STRING spells them. */
public final class NumberPrinter {
  private static final byte[] DIGIT_PAIRS =
      IntStream.range(100, 200)
          .mapToObj(pair -> Integer.toString(pair).substring(1))
          .collect(Collectors.joining())
          .getBytes(StandardCharsets.US_ASCII);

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
    byte[] array = out.reserve(count);
    int start = out.length();
    int at = start + count;
    long rest = value;
    while (at - start >= 2) {
      long quotient = rest / 100;
      int pair = 2 * (int) (rest - quotient * 100);
      array[--at] = DIGIT_PAIRS[pair + 1];
      array[--at] = DIGIT_PAIRS[pair];
      rest = quotient;
    }
    if (at > start) {
      array[start] = (byte) ('0' + rest);
    }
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
    if (!value.isCompact() || scale < 0) {
      out.appendAscii(value.toString());
      return;
    }
    appendPadded(out, value.unscaledLong(), scale + 1);
    if (scale > 0) {
      insertPoint(out, scale);
    }
  }

  /** Puts a point before the last {@code fractionDigits} bytes. */
  static void insertPoint(BytesBuilder out, int fractionDigits) {
    byte[] array = out.reserve(1);
    int end = out.length();
    int point = end - fractionDigits;
    for (int at = end; at > point; at--) {
      array[at] = array[at - 1];
    }
    array[point] = '.';
    out.setLength(end + 1);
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
