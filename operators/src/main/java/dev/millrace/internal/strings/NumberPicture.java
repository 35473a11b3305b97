package dev.millrace.internal.strings;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.types.DecimalType;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A format of {@code to_char} and {@code to_number}, such as {@code S$9,999.00}.
 *
 * @param prefix the sign before the digits: {@code S}, {@code MI} or empty
 * @param groups the runs of 0 and 9 before the point, from left to right
 * @param suffix the sign after the digits: {@code S}, {@code MI}, {@code PR} or empty
 */
public record NumberPicture(
    String text,
    String prefix,
    boolean dollar,
    List<String> groups,
    boolean point,
    int scale,
    String suffix) {
  private static final Pattern SHAPE =
      Pattern.compile("(S|MI|)(\\$?)([09,]*)(\\.?)([09]*)(S|MI|PR|)");
  private static final Pattern LOOSE_SEPARATOR = Pattern.compile("(?<![09]),|,(?![09])");

  public static NumberPicture parse(String text) {
    String format = text.toUpperCase(Locale.ROOT).replace('G', ',').replace('D', '.');
    check(text, !format.isEmpty(), "EMPTY", "is empty");
    for (String token : List.of(".", "S", "MI", "$", "PR")) {
      check(
          text,
          format.indexOf(token) == format.lastIndexOf(token),
          "WRONG_NUM_TOKEN",
          "has more than one " + token);
    }
    int firstDigit = format.replace('9', '0').indexOf('0');
    int point = format.indexOf('.');
    check(text, firstDigit >= 0, "WRONG_NUM_DIGIT", "has no digit");
    check(text, format.indexOf('$') < firstDigit, "CUR_MUST_BEFORE_DIGIT", "has a $ after a digit");
    check(
        text,
        point < 0 || format.indexOf('$') < point,
        "CUR_MUST_BEFORE_DEC",
        "has a $ after the point");
    String whole = point < 0 ? format : format.substring(0, point);
    check(
        text,
        !LOOSE_SEPARATOR.matcher(whole).find(),
        "CONT_THOUSANDS_SEPS",
        "has a separator that is not between digits");
    check(
        text,
        point < 0 || format.lastIndexOf(',') < point,
        "THOUSANDS_SEPS_MUST_BEFORE_DEC",
        "has a separator after the point");
    Matcher parts = SHAPE.matcher(format);
    check(text, parts.matches(), "UNEXPECTED_TOKEN", "has a character out of place");
    return new NumberPicture(
        text,
        parts.group(1),
        !parts.group(2).isEmpty(),
        parts.group(3).isEmpty() ? List.of() : List.of(parts.group(3).split(",", -1)),
        point >= 0,
        parts.group(5).length(),
        parts.group(6));
  }

  public int wholeDigits() {
    return groups.stream().mapToInt(String::length).sum();
  }

  /** The type of the numbers that this format reads. */
  public DecimalType type() {
    int precision = wholeDigits() + scale;
    if (precision > DecimalType.MAX_PRECISION) {
      throw new AnalysisException(
          "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
          "The number format '%s' has %d digits. Use at most 38.".formatted(text, precision));
    }
    return new DecimalType(precision, scale);
  }

  private static void check(String text, boolean holds, String kind, String problem) {
    if (!holds) {
      throw new AnalysisException(
          "INVALID_FORMAT." + kind,
          "The number format '%s' %s. Write it as [MI|S] [$] [0|9|,|G]... [.|D] [0|9]... [PR|MI|S]."
              .formatted(text, problem));
    }
  }
}
