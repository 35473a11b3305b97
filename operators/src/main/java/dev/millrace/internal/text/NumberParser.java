package dev.millrace.internal.text;

import dev.millrace.internal.row.Decimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;

/**
 * Reads numbers and booleans in the forms that CAST accepts, which include JSON's. Each method
 * takes the text from {@code from} up to {@code to}, ignores blanks around it, and says whether it
 * was valid; the value is then in the matching getter. One thread uses an instance.
 */
public final class NumberParser {
  /** As many digits as an unsigned long always holds. */
  private static final int KEPT_DIGITS = 19;

  /** More digits than these cannot change how a number rounds to a DECIMAL. */
  private static final int DECIMAL_DIGITS = 80;

  private static final int EXPONENT_LIMIT = 1_000_000_000;
  private static final String[] TRUE_WORDS = {"true", "t", "yes", "y", "1"};
  private static final String[] FALSE_WORDS = {"false", "f", "no", "n", "0"};

  private long longValue;
  private double doubleValue;
  // What scan found: the number is digits * 10^exponent, but for the digits that were dropped.
  private long digits;
  private int exponent;
  private int dropped;

  public long longValue() {
    return longValue;
  }

  public double doubleValue() {
    return doubleValue;
  }

  public float floatValue() {
    return (float) doubleValue;
  }

  public boolean booleanValue() {
    return longValue != 0;
  }

  /** Digits with an optional sign, within the range of a long. */
  public boolean parseLong(byte[] text, int from, int to) {
    int start = Ascii.trimStart(text, from, to);
    int end = Ascii.trimEnd(text, start, to);
    int at = Ascii.skipSign(text, start, end);
    if (at == end) {
      return false;
    }
    long negated = 0; // Negative numbers reach one further than positive ones.
    for (; at < end; at++) {
      int digit = text[at] - '0';
      if (digit < 0 || digit > 9 || negated < Long.MIN_VALUE / 10) {
        return false;
      }
      negated = negated * 10 - digit;
      if (negated > 0) {
        return false;
      }
    }
    boolean negative = text[start] == '-';
    longValue = negative ? negated : -negated;
    return negative || negated != Long.MIN_VALUE;
  }

  /**
   * Any floating-point literal of Java, or NaN, Inf or Infinity in any letter case; correctly
   * rounded.
   */
  public boolean parseDouble(byte[] text, int from, int to) {
    int start = Ascii.trimStart(text, from, to);
    int end = Ascii.trimEnd(text, start, to);
    int stop = scan(text, start, end);
    if (stop != end && !(stop == end - 1 && stop > start && isTypeSuffix(text[stop]))) {
      return parseSpecial(text, start, end);
    }
    double magnitude = NearestDouble.of(digits, exponent);
    if (Double.isNaN(magnitude)
        || (dropped > 0 && magnitude != NearestDouble.of(digits + 1, exponent))) {
      doubleValue = Double.parseDouble(string(text, start, end));
    } else {
      doubleValue = text[start] == '-' ? -magnitude : magnitude;
    }
    return true;
  }

  /** As {@link #parseDouble}, rounded once, to a float. */
  public boolean parseFloat(byte[] text, int from, int to) {
    if (!parseDouble(text, from, to)) {
      return false;
    }
    if (!Double.isNaN(doubleValue) && !NearestDouble.narrowsSafely(doubleValue)) {
      int start = Ascii.trimStart(text, from, to);
      doubleValue = Float.parseFloat(string(text, start, Ascii.trimEnd(text, start, to)));
    }
    return true;
  }

  /**
   * Digits with an optional sign, point and exponent. The scale is as written, so may be huge or
   * negative.
   */
  public boolean parseDecimal(byte[] text, int from, int to, Decimal into) {
    int start = Ascii.trimStart(text, from, to);
    int end = Ascii.trimEnd(text, start, to);
    if (scan(text, start, end) != end) {
      return false;
    }
    boolean negative = text[start] == '-';
    if (dropped == 0 && digits >= 0) {
      into.set(negative ? -digits : digits, -exponent);
      return true;
    }
    int extra = Math.min(dropped, DECIMAL_DIGITS - KEPT_DIGITS);
    BigInteger wide = leadingDigits(text, start, KEPT_DIGITS + extra);
    into.set(negative ? wide.negate() : wide, extra - exponent);
    return true;
  }

  /** One of true, t, yes, y, 1, false, f, no, n and 0, in any letter case. */
  public boolean parseBoolean(byte[] text, int from, int to) {
    int start = Ascii.trimStart(text, from, to);
    int end = Ascii.trimEnd(text, start, to);
    for (int i = 0; i < TRUE_WORDS.length; i++) {
      boolean isTrue = Ascii.equalsIgnoreCase(text, start, end, TRUE_WORDS[i]);
      if (isTrue || Ascii.equalsIgnoreCase(text, start, end, FALSE_WORDS[i])) {
        longValue = isTrue ? 1 : 0;
        return true;
      }
    }
    return false;
  }

  /** Reads a number in decimal notation and returns where it ends, or -1 if there is none. */
  private int scan(byte[] text, int start, int end) {
    int first = Ascii.skipSign(text, start, end);
    int point = -1;
    int kept = 0;
    int lost = 0;
    long value = 0;
    int at = first;
    for (; at < end; at++) {
      int digit = text[at] - '0';
      if (digit < 0 || digit > 9) {
        if (text[at] != '.' || point >= 0) {
          break;
        }
        point = at;
      } else if (kept < KEPT_DIGITS) {
        value = value * 10 + digit;
        kept += value == 0 ? 0 : 1;
      } else {
        lost++;
      }
    }
    if (at - first == (point < 0 ? 0 : 1)) {
      return -1;
    }
    digits = value;
    dropped = lost;
    exponent = point < 0 ? lost : lost - (at - point - 1);
    return at < end && Ascii.toLower(text[at]) == 'e' ? scanExponent(text, at + 1, end) : at;
  }

  private int scanExponent(byte[] text, int start, int end) {
    int first = Ascii.skipSign(text, start, end);
    int at = first;
    long value = 0;
    for (; at < end && Ascii.isDigit(text[at]); at++) {
      value = Math.min(value * 10 + (text[at] - '0'), EXPONENT_LIMIT);
    }
    if (at == first) {
      return -1;
    }
    exponent += (int) (text[start] == '-' ? -value : value);
    return at;
  }

  private boolean parseSpecial(byte[] text, int start, int end) {
    int at = Ascii.skipSign(text, start, end);
    if (Ascii.equalsIgnoreCase(text, at, end, "inf")
        || Ascii.equalsIgnoreCase(text, at, end, "infinity")) {
      doubleValue = text[start] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
      return true;
    }
    if (Ascii.equalsIgnoreCase(text, start, end, "nan")) {
      doubleValue = Double.NaN;
      return true;
    }
    if (!Ascii.startsWithIgnoreCase(text, at, end, "0x")
        && !Ascii.equalsIgnoreCase(text, at, end, "nan")) {
      return false;
    }
    try {
      doubleValue = Double.parseDouble(string(text, start, end));
      return true;
    } catch (NumberFormatException e) {
      return false;
    }
  }

  private static BigInteger leadingDigits(byte[] text, int start, int count) {
    StringBuilder significant = new StringBuilder(count);
    for (int at = start; significant.length() < count; at++) {
      if (Ascii.isDigit(text[at]) && (text[at] != '0' || !significant.isEmpty())) {
        significant.append((char) text[at]);
      }
    }
    return new BigInteger(significant.toString());
  }

  private static boolean isTypeSuffix(byte character) {
    return Ascii.toLower(character) == 'd' || Ascii.toLower(character) == 'f';
  }

  private static String string(byte[] text, int start, int end) {
    return new String(text, start, end - start, StandardCharsets.ISO_8859_1);
  }
}
