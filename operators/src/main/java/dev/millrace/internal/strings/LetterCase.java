package dev.millrace.internal.strings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.text.Utf8;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Unicode's full case mappings, in no particular language. Broken UTF-8 is replaced. */
public final class LetterCase {
  private static final int CAPITAL_SIGMA = 0x3A3;
  private static final int FINAL_SIGMA = 0x3C2;
  private static final int CAPITAL_DOTTED_I = 0x130;
  private static final int DOT_ABOVE = 0x307;
  private static final String MARKS_INSIDE_WORDS = "'.:·‘’․‧";

  private LetterCase() {}

  public static void upper(Bytes text, BytesBuilder out) {
    for (int at = shiftAscii(text, 'a', out);
        at < text.length();
        at = Utf8.afterDecoded(text, at)) {
      int codePoint = Utf8.decode(text, at);
      byte[] longer = codePoint < 'ß' ? null : Expansions.of(Expansions.UPPER, codePoint);
      if (longer != null) {
        out.append(longer);
      } else {
        Utf8.append(Character.toUpperCase(codePoint), out);
      }
    }
  }

  public static void lower(Bytes text, BytesBuilder out) {
    for (int at = shiftAscii(text, 'A', out);
        at < text.length();
        at = Utf8.afterDecoded(text, at)) {
      appendLower(text, at, out);
    }
  }

  /** Title case for the first character and each one after a space, lower case for the rest. */
  public static void title(Bytes text, BytesBuilder out) {
    for (int at = 0; at < text.length(); at = Utf8.afterDecoded(text, at)) {
      if (at > 0 && text.byteAt(at - 1) != ' ') {
        appendLower(text, at, out);
        continue;
      }
      int codePoint = Utf8.decode(text, at);
      byte[] longer = codePoint < 'ß' ? null : Expansions.of(Expansions.TITLE, codePoint);
      if (longer != null) {
        out.append(longer);
      } else {
        Utf8.append(Character.toTitleCase(codePoint), out);
      }
    }
  }

  /** Copies the leading ASCII, flipping the case of one alphabet, and returns its length. */
  private static int shiftAscii(Bytes text, char firstLetter, BytesBuilder out) {
    byte[] target = out.reserve(text.length());
    int start = out.length();
    int at = 0;
    for (; at < text.length() && text.byteAt(at) >= 0; at++) {
      byte character = text.byteAt(at);
      target[start + at] =
          (char) (character - firstLetter) < 26 ? (byte) (character ^ ' ') : character;
    }
    out.setLength(start + at);
    return at;
  }

  private static void appendLower(Bytes text, int at, BytesBuilder out) {
    int codePoint = Utf8.decode(text, at);
    boolean endsWord =
        codePoint == CAPITAL_SIGMA
            && hasCasedNeighbor(text, at, -1)
            && !hasCasedNeighbor(text, at, 1);
    Utf8.append(endsWord ? FINAL_SIGMA : Character.toLowerCase(codePoint), out);
    if (codePoint == CAPITAL_DOTTED_I) {
      Utf8.append(DOT_ABOVE, out);
    }
  }

  private static boolean hasCasedNeighbor(Bytes text, int from, int step) {
    for (int at = from + step; at >= 0 && at < text.length(); at += step) {
      boolean startsCharacter = (text.byteAt(at) & 0xC0) != 0x80;
      int codePoint = Utf8.decode(text, at);
      if (startsCharacter && !isCaseIgnorable(codePoint)) {
        return Character.isLowerCase(codePoint)
            || Character.isUpperCase(codePoint)
            || Character.isTitleCase(codePoint);
      }
    }
    return false;
  }

  private static boolean isCaseIgnorable(int codePoint) {
    return switch (Character.getType(codePoint)) {
      case Character.NON_SPACING_MARK,
          Character.ENCLOSING_MARK,
          Character.FORMAT,
          Character.MODIFIER_LETTER,
          Character.MODIFIER_SYMBOL ->
          true;
      default -> MARKS_INSIDE_WORDS.indexOf(codePoint) >= 0;
    };
  }

  /** The letters, such as ß, that become several. Loaded by the first text that is not ASCII. */
  private static final class Expansions {
    static final int[] LETTERS =
        Stream.of(
                IntStream.range('ß', 0x588),
                IntStream.range(0x1E96, 0x2000),
                IntStream.range(0xFB00, 0xFB18))
            .flatMapToInt(range -> range)
            .filter(letter -> upper(letter).length() > 1)
            .toArray();
    static final byte[][] UPPER = table(Expansions::upper);
    static final byte[][] TITLE = table(Expansions::title);

    static byte @Nullable [] of(byte[][] table, int codePoint) {
      int index = Arrays.binarySearch(LETTERS, codePoint);
      return index < 0 ? null : table[index];
    }

    private static byte[][] table(IntFunction<String> mapping) {
      return IntStream.of(LETTERS)
          .mapToObj(mapping)
          .map(text -> text.getBytes(UTF_8))
          .toArray(byte[][]::new);
    }

    private static String upper(int letter) {
      return Character.toString(letter).toUpperCase(Locale.ROOT);
    }

    private static String title(int letter) {
      if (Character.isTitleCase(Character.toTitleCase(letter))) {
        return Character.toString(Character.toTitleCase(letter));
      }
      String upper = upper(letter);
      int kept = Character.isUpperCase(upper.charAt(0)) ? 1 : 2;
      // An iota that follows goes back under its letter.
      return upper.substring(0, kept)
          + upper.substring(kept).toLowerCase(Locale.ROOT).replace('ι', (char) 0x345);
    }
  }
}
