package dev.millrace.internal.io.spelling;

import static dev.millrace.internal.types.AtomicType.DATE;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.text.Ascii;
import dev.millrace.internal.types.DataType;
import java.text.Normalizer;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Dates with slashes, points or English month names, and times with AM or PM. */
final class DateSpelling {
  private static final String TIME = "(?:(?:,? |T)(?<time>\\d.*))?";
  private static final Pattern YEAR_FIRST =
      Pattern.compile(
          "(?<year>\\d{4})(?<mark>[-/.])(?<month>\\d\\d?)\\k<mark>(?<day>\\d\\d?)" + TIME);
  private static final Pattern YEAR_LAST =
      Pattern.compile(
          "(?<first>\\d\\d?)(?<mark>[-/.])(?<second>\\d\\d?)\\k<mark>(?<year>\\d{4}|\\d\\d)"
              + TIME);
  private static final List<Pattern> UNAMBIGUOUS =
      List.of(
          YEAR_FIRST,
          Pattern.compile("(?<year>(?:19|20)\\d\\d)(?<month>\\d\\d)(?<day>\\d\\d)" + TIME),
          Pattern.compile(
              "(?<day>\\d\\d?)\\.?[ -](?<month>[A-Za-z]{3,9})[.,]?[ -](?<year>\\d{4})" + TIME),
          Pattern.compile("(?<month>[A-Za-z]{3,9})\\.? (?<day>\\d\\d?),? (?<year>\\d{4})" + TIME));
  private static final Pattern HALF_DAY = Pattern.compile("(?i)(0?\\d|1[0-2])(:[\\d:.]+) ?([ap])m");

  /** A spreadsheet's count of days, which Spark would take for a year. */
  private static final Pattern SERIAL = Pattern.compile("\\d{5,}(?:[.,]\\d+)?");

  private static final int MONTHS = 12;

  private boolean sawDayFirst;
  private boolean sawMonthFirst;

  /** Above zero if most dates start with their year, so that another is a stray and no habit. */
  private int yearFirstLead;

  void learn(String text) {
    Matcher date = YEAR_LAST.matcher(text);
    if (date.matches()) {
      sawDayFirst |= number(date, "first") > MONTHS;
      sawMonthFirst |= number(date, "second") > MONTHS;
      yearFirstLead--;
    } else if (YEAR_FIRST.matcher(text).matches()) {
      yearFirstLead++;
    }
  }

  @Nullable String standard(String text, DataType type) {
    if (text.length() > 4
        && text.charAt(4) == '-'
        && Ascii.isDigit(text.charAt(0))
        && Ascii.toLower(text.charAt(text.length() - 1)) != 'm') {
      return text;
    }
    String tidy = Normalizer.normalize(text, Normalizer.Form.NFKC).strip();
    for (Pattern pattern : UNAMBIGUOUS) {
      Matcher date = pattern.matcher(tidy);
      if (date.matches()) {
        return iso(date, month(date.group("month")), number(date, "day"));
      }
    }
    Matcher date = YEAR_LAST.matcher(tidy);
    if (date.matches()) {
      return yearLast(date, type);
    }
    return SERIAL.matcher(tidy).matches() ? null : text;
  }

  private @Nullable String yearLast(Matcher date, DataType type) {
    int first = number(date, "first");
    int second = number(date, "second");
    boolean shortYear = date.group("year").length() == 2;
    if (!shortYear) {
      if (first > MONTHS || first == second) {
        return iso(date, second, first);
      }
      if (second > MONTHS || (sawMonthFirst && !sawDayFirst)) {
        return iso(date, first, second);
      }
      if (!sawMonthFirst && (sawDayFirst || date.group("mark").equals("."))) {
        return iso(date, second, first);
      }
    }
    if (yearFirstLead > 0) {
      return null;
    }
    String year = shortYear ? "yy" : "yyyy";
    String rest = date.group("mark") + year + (date.group("time") == null ? "" : " H:mm[:ss]");
    throw new MillraceException(
        "AMBIGUOUS_DATE",
        "`%s` %s. Set the option `%s`, as to `d%sM%s` or `M%4$sd%5$s`."
            .formatted(
                date.group(),
                shortYear
                    ? "has a year of two digits"
                    : "may have its day or its month first, and the file's other dates do not tell",
                type == DATE
                    ? "dateFormat"
                    : type == TIMESTAMP ? "timestampFormat" : "timestampNTZFormat",
                date.group("mark"),
                rest));
  }

  private static String iso(Matcher date, int month, int day) {
    String iso = date.group("year") + "-" + month + "-" + day;
    String time = date.group("time");
    if (time == null) {
      return iso;
    }
    Matcher half = HALF_DAY.matcher(time);
    if (!half.matches()) {
      return iso + " " + time;
    }
    return iso
        + " "
        + (Integer.parseInt(half.group(1)) % 12 + (half.group(3).equalsIgnoreCase("p") ? 12 : 0))
        + half.group(2);
  }

  /** Zero for a word that is no month. */
  private static int month(String text) {
    return Ascii.isDigit(text.charAt(0))
        ? Integer.parseInt(text)
        : Stream.of(Month.values())
            .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
            .mapToInt(Month::getValue)
            .findFirst()
            .orElse(0);
  }

  private static int number(Matcher date, String group) {
    return Integer.parseInt(date.group(group));
  }
}
