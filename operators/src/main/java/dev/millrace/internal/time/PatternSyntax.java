package dev.millrace.internal.time;

import dev.millrace.errors.MillraceException;
import java.text.SimpleDateFormat;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Splits a datetime pattern into parts, and refuses those that Spark refuses. */
final class PatternSyntax {
  private static final int MAX_LENGTH = 1000;
  private static final String WEEK_BASED =
      "Week-based letters are not supported; for the calendar year, write yyyy.";

  private PatternSyntax() {}

  @SuppressWarnings("ReturnValueIgnored") // Only the JDK's verdict on the pattern is wanted.
  static List<PatternPart> split(String pattern, boolean forParsing) {
    if (pattern.length() > MAX_LENGTH) {
      throw new MillraceException(
          "INVALID_DATETIME_PATTERN.LENGTH",
          "A datetime pattern may have at most " + MAX_LENGTH + " characters. Shorten it.");
    }
    List<PatternPart> parts = new ArrayList<>();
    int at = 0;
    while (at < pattern.length()) {
      int first = pattern.codePointAt(at);
      int end = at + Character.charCount(first);
      if (first == '\'') {
        end = closingQuote(pattern, end) + 1;
        String quoted = pattern.substring(at + 1, end - 1);
        parts.add(PatternPart.literal(quoted.isEmpty() ? "'" : quoted.replace("''", "'")));
      } else if (first < 128 && Character.isLetter(first)) {
        while (end < pattern.length() && pattern.charAt(end) == first) {
          end++;
        }
        checkLetter(pattern, (char) first, end - at, forParsing);
        parts.add(PatternPart.of((char) first, end - at));
      } else {
        parts.add(
            first == '[' || first == ']'
                ? PatternPart.of((char) first, 1)
                : PatternPart.literal(Character.toString(first)));
      }
      at = end;
    }
    try {
      DateTimeFormatter.ofPattern(pattern, Locale.US);
    } catch (IllegalArgumentException e) {
      throw unrecognized(pattern, e.getMessage() + ".");
    }
    return parts;
  }

  private static int closingQuote(String pattern, int from) {
    int at = pattern.indexOf('\'', from);
    while (at >= 0 && pattern.startsWith("''", at)) {
      at = pattern.indexOf('\'', at + 2);
    }
    if (at < 0) {
      throw unrecognized(pattern, "A quote is not closed.");
    }
    return at;
  }

  private static void checkLetter(String pattern, char letter, int count, boolean forParsing) {
    if (letter == 'e' || letter == 'c') {
      throw invalid(
          "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN", pattern, WEEK_BASED);
    }
    if ("YWwu".indexOf(letter) >= 0) {
      throw unrecognized(pattern, WEEK_BASED);
    }
    if ("ABnNpg".indexOf(letter) >= 0) {
      throw invalid(
          "INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER",
          pattern,
          "The letter " + letter + " is not supported.");
    }
    if (forParsing && "EFQq".indexOf(letter) >= 0) {
      String reason = "The letter " + letter + " can be printed but not parsed.";
      throw letter == 'E' || letter == 'F'
          ? unrecognized(pattern, reason)
          : invalid("INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER", pattern, reason);
    }
    if (count > 4 && (letter == 'Q' || letter == 'q')) {
      throw invalid("INVALID_DATETIME_PATTERN.LENGTH", pattern, "Too many letters " + letter + ".");
    }
    if ((count > 4 && "GMLE".indexOf(letter) >= 0) || (count > 6 && letter == 'y')) {
      throw unrecognized(pattern, "Too many letters " + letter + ".");
    }
  }

  /**
   * Spark has a class of its own for patterns that SimpleDateFormat, its former formatter, accepts.
   */
  private static MillraceException unrecognized(String pattern, String reason) {
    try {
      new SimpleDateFormat("", Locale.US).applyPattern(pattern);
    } catch (IllegalArgumentException e) {
      return invalid("INVALID_DATETIME_PATTERN.WITH_SUGGESTION", pattern, reason);
    }
    return invalid(
        "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION", pattern, reason);
  }

  private static MillraceException invalid(String errorClass, String pattern, String reason) {
    return new MillraceException(
        errorClass,
        "'"
            + pattern
            + "' is not a valid datetime pattern. "
            + reason
            + " A valid one is yyyy-MM-dd'T'HH:mm:ss.SSSXXX.");
  }
}
