package dev.millrace.internal.library;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.function.Default;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.strings.EditDistance;
import dev.millrace.internal.strings.Search;
import dev.millrace.internal.text.Ascii;
import dev.millrace.internal.text.Utf8;
import org.jspecify.annotations.Nullable;

/** Finding and comparing strings. */
public final class StringSearches {
  /** By letter: 0 separates equal codes, and H and W, marked with a dash, do not. */
  private static final String SOUNDEX_CODES = "0123012-02245501262301-202";

  private static final int SOUNDEX_LENGTH = 4;

  private StringSearches() {}

  @SqlFunction(
      name = "contains",
      summary = "Whether the second string or binary occurs in the first.",
      example = "contains('millrace', 'llr')",
      result = "true")
  public static boolean contains(
      @Sql("string|binary") Bytes text, @Sql("string|binary") Bytes part) {
    return Search.forward(text, part, 0) >= 0;
  }

  @SqlFunction(
      name = "startswith",
      summary = "Whether the first string or binary starts with the second.",
      example = "startswith('millrace', 'mill')",
      result = "true")
  public static boolean startsWith(
      @Sql("string|binary") Bytes text, @Sql("string|binary") Bytes part) {
    return Search.matchesAt(text, 0, part);
  }

  @SqlFunction(
      name = "endswith",
      summary = "Whether the first string or binary ends with the second.",
      example = "endswith('millrace', 'race')",
      result = "true")
  public static boolean endsWith(
      @Sql("string|binary") Bytes text, @Sql("string|binary") Bytes part) {
    return Search.matchesAt(text, text.length() - part.length(), part);
  }

  @SqlFunction(
      name = "instr",
      summary =
          "The position, from 1, of the nth occurrence of a part, or 0. A negative start searches backward.",
      example = "instr('banana', 'an')",
      result = "2")
  public static int instr(
      Bytes text, Bytes part, @Default("1") int start, @Default("1") int occurrence) {
    if (occurrence <= 0) {
      throw new MillraceException(
          "INVALID_PARAMETER_VALUE.OCCURRENCE",
          "`instr` cannot find occurrence %d. Count from 1.".formatted(occurrence));
    }
    if (start == 0 || part.length() == 0) {
      return part.length() == 0 ? 1 : 0;
    }
    int skipped = start > 0 ? start - 1 : Utf8.count(text) + start;
    if (skipped < 0) {
      return 0;
    }
    int at = Utf8.skip(text, 0, skipped) - Integer.signum(start);
    for (int i = 0; i < occurrence; i++) {
      at = start > 0 ? Search.forward(text, part, at + 1) : Search.backward(text, part, at - 1);
      if (at < 0) {
        return 0;
      }
    }
    return Utf8.count(text, at) + 1;
  }

  @SqlFunction(
      name = "locate",
      aliases = "position",
      summary =
          "The position, from 1, of the first argument in the second, at or after a start; else 0.",
      example = "locate('an', 'banana', 3)",
      result = "4")
  @Sql("int")
  public static @Nullable Value locate(
      @Nullable Bytes part,
      @Nullable Bytes text,
      @Sql("int") @Default("1") @Nullable Value start,
      @Scratch Value out) {
    if (start == null) {
      return out.setInt(0);
    }
    if (part == null || text == null) {
      return null;
    }
    return out.setInt(start.getInt() < 1 ? 0 : instr(text, part, start.getInt(), 1));
  }

  @SqlFunction(
      name = "find_in_set",
      summary = "The position, from 1, of a string in a comma-separated list, or 0.",
      example = "find_in_set('b', 'a,b,c')",
      result = "2")
  public static int findInSet(Bytes item, Bytes list) {
    int position = 1;
    int from = 0;
    for (int at = 0; at <= list.length(); at++) {
      if (at == list.length() || list.byteAt(at) == ',') {
        if (at - from == item.length() && Search.matchesAt(list, from, item)) {
          return position;
        }
        position++;
        from = at + 1;
      }
    }
    return 0;
  }

  @SqlFunction(
      name = "levenshtein",
      summary = "The edit distance between two strings; -1 if it is above the optional threshold.",
      example = "levenshtein('flaw', 'lawn')",
      result = "2")
  public static int levenshtein(
      Bytes left,
      Bytes right,
      @Default("2147483647") int threshold,
      @Scratch EditDistance distance) {
    return distance.between(left, right, threshold);
  }

  @SqlFunction(
      name = "soundex",
      summary = "The Soundex code of a name. Text that starts with no ASCII letter stays as it is.",
      example = "soundex('Rupert')",
      result = "R163")
  public static Bytes soundex(Bytes text, @Scratch BytesBuilder out) {
    if (text.length() == 0 || letterIndex(text.byteAt(0)) < 0) {
      return text;
    }
    out.append((byte) ('A' + letterIndex(text.byteAt(0))));
    char previous = SOUNDEX_CODES.charAt(letterIndex(text.byteAt(0)));
    for (int at = 1; at < text.length() && out.length() < SOUNDEX_LENGTH; at++) {
      int letter = letterIndex(text.byteAt(at));
      char code = letter < 0 ? '0' : SOUNDEX_CODES.charAt(letter);
      if (code != '-') {
        if (code != '0' && code != previous) {
          out.append(code);
        }
        previous = code;
      }
    }
    while (out.length() < SOUNDEX_LENGTH) {
      out.append('0');
    }
    return out.view();
  }

  @SqlFunction(
      name = "luhn_check",
      summary = "Whether the text is all digits and passes the Luhn checksum of card numbers.",
      example = "luhn_check('4242424242424242')",
      result = "true")
  public static boolean luhnCheck(Bytes text) {
    long sum = 0;
    for (int at = 0; at < text.length(); at++) {
      if (!Ascii.isDigit(text.byteAt(at))) {
        return false;
      }
      int term = (text.byteAt(at) - '0') * ((text.length() - at) % 2 == 0 ? 2 : 1);
      sum += term / 10 + term % 10;
    }
    return text.length() > 0 && sum % 10 == 0;
  }

  private static int letterIndex(byte character) {
    int lower = Ascii.toLower(character);
    return lower >= 'a' && lower <= 'z' ? lower - 'a' : -1;
  }
}
