package dev.millrace.internal.time;

import dev.millrace.internal.bytes.Bytes;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.chrono.IsoEra;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run of one letter in a datetime pattern, a piece of literal text, or a bracket.
 *
 * @param letter the letter or bracket, or {@link #LITERAL}
 * @param names the words for the values of a field that is text, from its first value on; for a
 *     literal, its text
 * @param offset how an offset is spelled, for the letters that stand for one
 */
record PatternPart(char letter, int count, List<Bytes> names, @Nullable OffsetStyle offset) {
  static final char LITERAL = '\'';
  private static final String NUMBER_LETTERS = "yMLdDQqFhHkKmsS";

  static PatternPart literal(String text) {
    return new PatternPart(LITERAL, 1, List.of(Bytes.utf8(text)), null);
  }

  static PatternPart of(char letter, int count) {
    TextStyle style = count < 4 ? TextStyle.SHORT : TextStyle.FULL;
    Stream<String> names =
        switch (letter) {
          case 'G' -> Stream.of(IsoEra.values()).map(era -> era.getDisplayName(style, Locale.US));
          case 'E' ->
              Stream.of(DayOfWeek.values()).map(day -> day.getDisplayName(style, Locale.US));
          case 'M', 'L' ->
              count < 3
                  ? Stream.empty()
                  : Stream.of(Month.values()).map(month -> month.getDisplayName(style, Locale.US));
          case 'Q', 'q' ->
              count < 3
                  ? Stream.empty()
                  : Stream.of("1st", "2nd", "3rd", "4th")
                      .map(nth -> count == 3 ? "Q" + nth.charAt(0) : nth + " quarter");
          case 'a' -> Stream.of("AM", "PM");
          default -> Stream.empty();
        };
    return new PatternPart(
        letter, count, names.map(Bytes::utf8).toList(), offsetStyle(letter, count));
  }

  boolean isNumber() {
    return names.isEmpty() && NUMBER_LETTERS.indexOf(letter) >= 0;
  }

  /** Whether a parser reads exactly {@code count} digits. */
  boolean isFixedWidth() {
    return isNumber()
        && count
            == switch (letter) {
              case 'D' -> 3;
              case 'S', 'F' -> 1;
              default -> 2;
            };
  }

  private static @Nullable OffsetStyle offsetStyle(char letter, int count) {
    return switch (letter) {
      case 'X' -> OffsetStyle.ofLetters(count, "Z");
      case 'x' ->
          OffsetStyle.ofLetters(count, count == 1 ? "+00" : count % 2 == 0 ? "+0000" : "+00:00");
      case 'O' -> OffsetStyle.localized(count == 4);
      case 'Z' ->
          count < 4
              ? OffsetStyle.ofLetters(2, "+0000")
              : count == 4 ? OffsetStyle.localized(true) : OffsetStyle.ofLetters(5, "Z");
      default -> null;
    };
  }
}
