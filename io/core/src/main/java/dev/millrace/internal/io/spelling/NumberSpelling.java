package dev.millrace.internal.io.spelling;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.errors.MillraceException;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decimal commas, grouped thousands, a currency sign, accountants' negatives, and whole numbers
 * with a fraction.
 */
final class NumberSpelling {
  private static final Pattern PLAIN = Pattern.compile("-?\\d++(?:\\.(?:\\d{1,2}|\\d{4,}))?");
  private static final Pattern NUMBER =
      Pattern.compile("([+-]?)([\\d.,][\\d.,' ]{0,99})([eE][+-]?\\d{1,3})?");
  private static final Pattern EITHER_WAY = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");
  private static final Pattern WHOLE_PART =
      Pattern.compile("\\d*|[1-9]\\d{0,2}(?:([.,' ])(?:\\d{2,3}\\1)*\\d{3})");
  private static final Pattern NON_FINITE = Pattern.compile("(?i)([+-]?)(?:(nan)|inf|infinity)");

  private static final Pattern CURRENCY =
      Pattern.compile("^([(+-]?)(\\p{Sc}) ?| ?(\\p{Sc})(?=[)-]?$)");

  /** A spreadsheet rounds a longer whole number when it writes it with an exponent. */
  private static final int UNROUNDED_DIGITS = 11;

  private static final int LONG_DIGITS = 19;
  private static final char UNKNOWN = '?';

  private final String separator;
  private final Optional<Character> givenMark;
  private boolean sawPoint;
  private boolean sawComma;
  private @Nullable String currency;

  NumberSpelling(String separator, Optional<Character> givenMark) {
    this.separator = separator;
    this.givenMark = givenMark;
  }

  void learn(String text) {
    Matcher number = NUMBER.matcher(tidy(text));
    if (number.matches()) {
      char mark = ownMark(number);
      sawPoint |= mark == '.';
      sawComma |= mark == ',';
    }
  }

  @Nullable String standard(String text, boolean whole) {
    if (PLAIN.matcher(text).matches()
        && (text.indexOf('.') < 0 || (!whole && givenMark.isEmpty()))) {
      return text;
    }
    Matcher number = NUMBER.matcher(tidy(text));
    if (!number.matches()) {
      Matcher word = NON_FINITE.matcher(text);
      return !word.matches() ? text : word.group(2) != null ? "NaN" : word.group(1) + "Infinity";
    }
    requireOneCurrency(text);
    String digits = number.group(2);
    int at = digits.indexOf(mark(number, whole));
    String before = at < 0 ? digits : digits.substring(0, at);
    String fraction = at < 0 ? "" : digits.substring(at + 1);
    if (!WHOLE_PART.matcher(before).matches()
        || !fraction.matches("\\d*")
        || (before + fraction).isEmpty()) {
      return null;
    }
    String standard =
        (number.group(1).equals("-") ? "-" : "")
            + (before.isEmpty() ? "0" : before.replaceAll("\\D", ""))
            + (fraction.isEmpty() ? "" : "." + fraction)
            + requireNonNullElse(number.group(3), "");
    return whole ? wholeNumber(new BigDecimal(standard)) : standard;
  }

  /** The sign is dropped, so amounts in two currencies could no longer be told apart. */
  private void requireOneCurrency(String text) {
    Matcher sign = CURRENCY.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC).strip());
    if (sign.find()) {
      String found = requireNonNullElse(sign.group(2), sign.group(3));
      if (currency != null && !currency.equals(found)) {
        throw new MillraceException(
            "AMBIGUOUS_NUMBER",
            "`%s` is in another currency than the file's amounts in %s. Read the column as STRING, or put the currency in a column of its own."
                .formatted(text, currency));
      }
      currency = found;
    }
  }

  private static @Nullable String wholeNumber(BigDecimal value) {
    int digits = value.precision() - value.scale();
    return digits > (value.scale() < 0 ? UNROUNDED_DIGITS : LONG_DIGITS)
            || value.stripTrailingZeros().scale() > 0
        ? null
        : value.toBigInteger().toString();
  }

  private char mark(Matcher number, boolean whole) {
    String digits = number.group(2);
    char mark = givenMark.orElse(ownMark(number));
    if (mark != UNKNOWN) {
      return mark;
    }
    if (sawPoint != sawComma) {
      return sawPoint ? '.' : ',';
    }
    boolean hasComma = digits.contains(",");
    if (hasComma ? separator.equals(",") : !digits.contains(".") || !separator.equals(";")) {
      return '.';
    }
    if (whole && !digits.endsWith("000")) {
      return hasComma ? '.' : ',';
    }
    throw new MillraceException(
        "AMBIGUOUS_NUMBER",
        "`%s` may have a decimal mark or a thousands separator, and the file's other numbers do not tell. Set the option `locale`: to en-US for 1,234.5, or to de-DE for 1.234,5."
            .formatted(number.group()));
  }

  /** The decimal mark, if the number shows it by itself. */
  private static char ownMark(Matcher number) {
    String digits = number.group(2);
    int last = Math.max(digits.lastIndexOf('.'), digits.lastIndexOf(','));
    if (last < 0 || (number.group(3) == null && EITHER_WAY.matcher(digits).matches())) {
      return UNKNOWN;
    }
    char mark = digits.charAt(last);
    return digits.indexOf(mark) == last ? mark : mark == '.' ? ',' : '.';
  }

  private static String tidy(String text) {
    String tidy =
        Normalizer.normalize(text, Normalizer.Form.NFKC)
            .strip()
            .replace('−', '-')
            .replace('–', '-')
            .replace('’', '\'');
    tidy = CURRENCY.matcher(tidy).replaceFirst("$1");
    if (tidy.startsWith("(") && tidy.endsWith(")")) {
      return "-" + tidy.substring(1, tidy.length() - 1).strip();
    }
    return tidy.endsWith("-") ? "-" + tidy.substring(0, tidy.length() - 1).strip() : tidy;
  }
}
