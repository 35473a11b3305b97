package dev.millrace.internal.library;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Default;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.strings.Search;
import dev.millrace.internal.text.Utf8;
import dev.millrace.internal.types.AtomicType;

/** Lengths and parts of strings. Results view their argument. */
public final class Substrings {
  private static final String TO_THE_END = "2147483647";

  private Substrings() {}

  @SqlFunction(
      name = "length",
      aliases = {"len", "char_length", "character_length"},
      summary = "The number of characters of a string, or of bytes of a binary.",
      example = "length('año')",
      result = "3")
  public static int length(Bytes text) {
    return Utf8.count(text);
  }

  @SqlFunction(
      name = "length",
      aliases = {"len", "char_length", "character_length"})
  public static int binaryLength(@Sql("binary") Bytes binary) {
    return binary.length();
  }

  @SqlFunction(
      name = "octet_length",
      summary = "The number of bytes.",
      example = "octet_length('año')",
      result = "4")
  public static int octetLength(@Sql("string|binary") Bytes value) {
    return value.length();
  }

  @SqlFunction(
      name = "bit_length",
      summary = "The number of bits.",
      example = "bit_length('año')",
      result = "32")
  public static int bitLength(@Sql("string|binary") Bytes value) {
    return value.length() * Byte.SIZE;
  }

  @SqlFunction(
      name = "substring",
      aliases = "substr",
      summary =
          "The characters or bytes from a position, which counts from 1, or from the end if negative.",
      example = "substring('millrace', 5, 3)",
      result = "rac")
  public static Bytes substring(
      Bytes text, int position, @Default(TO_THE_END) int length, @Scratch Bytes view) {
    long start = position < 0 ? Utf8.count(text) + position : Math.max(0, position - 1);
    int from = Utf8.skip(text, 0, start);
    long wanted = length + Math.min(0, start);
    int to = wanted >= text.length() ? text.length() : Utf8.skip(text, from, wanted);
    return view.slice(text, from, to - from);
  }

  @SqlFunction(name = "substring", aliases = "substr")
  @Sql("binary")
  public static Bytes binarySubstring(
      @Sql("binary") Bytes binary,
      int position,
      @Default(TO_THE_END) int length,
      @Scratch Bytes view) {
    long start = position < 0 ? binary.length() + position : Math.max(0, position - 1);
    int from = (int) Math.min(binary.length(), Math.max(0, start));
    int to = (int) Math.min(binary.length(), Math.max(from, start + length));
    return view.slice(binary, from, to - from);
  }

  @SqlFunction(
      name = "left",
      summary = "The first characters or bytes.",
      example = "left('millrace', 4)",
      result = "mill")
  public static Expr left(
      Expressions sql, @Sql("string|binary") Expr value, @Sql("int") Expr length) {
    return sql.call("substring", value, Literal.of(1, AtomicType.INT), length);
  }

  @SqlFunction(
      name = "right",
      summary = "The last characters.",
      example = "right('millrace', 4)",
      result = "race")
  public static Bytes right(Bytes text, int length, @Scratch Bytes view) {
    return length <= 0 ? view.slice(text, 0, 0) : substring(text, -length, Integer.MAX_VALUE, view);
  }

  @SqlFunction(
      name = "substring_index",
      summary =
          "The text before the nth delimiter or, if n is negative, after the nth from the end.",
      example = "substring_index('a.b.c', '.', -2)",
      result = "b.c")
  public static Bytes substringIndex(Bytes text, Bytes delimiter, int count, @Scratch Bytes view) {
    if (count == 0 || delimiter.length() == 0) {
      return view.slice(text, 0, 0);
    }
    int at = count > 0 ? -1 : text.length();
    for (long left = Math.abs((long) count); left > 0; left--) {
      at =
          count > 0
              ? Search.forward(text, delimiter, at + 1)
              : Search.backward(text, delimiter, at - 1);
      if (at < 0) {
        return text;
      }
    }
    int after = at + delimiter.length();
    return count > 0 ? view.slice(text, 0, at) : view.slice(text, after, text.length() - after);
  }

  @SqlFunction(
      name = "split_part",
      summary =
          "The nth part between delimiters, from the end if n is negative; empty if there is none.",
      example = "split_part('a.b.c', '.', 2)",
      result = "b")
  public static Bytes splitPart(Bytes text, Bytes delimiter, int part, @Scratch Bytes view) {
    if (part == 0) {
      throw new MillraceException(
          "INVALID_INDEX_OF_ZERO",
          "`split_part` has no part 0. The first is 1, and the last is -1.");
    }
    int skipped = part - 1;
    if (part < 0) {
      skipped = part;
      for (int at = 0; at <= text.length(); at = afterPart(text, delimiter, at)) {
        skipped++;
      }
    }
    int from = 0;
    for (int i = 0; i < skipped && from <= text.length(); i++) {
      from = afterPart(text, delimiter, from);
    }
    return skipped < 0 || from > text.length()
        ? view.slice(text, 0, 0)
        : view.slice(text, from, partEnd(text, delimiter, from) - from);
  }

  @SqlFunction(
      name = "trim",
      summary =
          "Removes spaces from both ends. `trim(BOTH chars FROM text)` removes any of those characters.",
      example = "trim(BOTH '*' FROM '*a*b**')",
      result = "a*b")
  public static Bytes trim(Bytes characters, Bytes text, @Scratch Bytes view) {
    return trimEnd(characters, trimStart(characters, text, view), view);
  }

  @SqlFunction(name = "trim")
  public static Bytes trim(Bytes text, @Scratch Bytes view) {
    return trimEnd(trimStart(text, view), view);
  }

  @SqlFunction(
      name = "btrim",
      summary = "Removes spaces, or any of the characters of the second argument, from both ends.",
      example = "btrim('*a*b**', '*')",
      result = "a*b")
  public static Bytes trimBoth(Bytes text, @Default(" ") Bytes characters, @Scratch Bytes view) {
    return trim(characters, text, view);
  }

  @SqlFunction(
      name = "ltrim",
      summary =
          "Removes spaces from the start. `trim(LEADING chars FROM text)` removes any of those characters.",
      example = "ltrim('  a')",
      result = "a")
  public static Bytes trimStart(Bytes text, @Scratch Bytes view) {
    int from = 0;
    while (from < text.length() && text.byteAt(from) == ' ') {
      from++;
    }
    return view.slice(text, from, text.length() - from);
  }

  @SqlFunction(name = "ltrim")
  public static Bytes trimStart(Bytes characters, Bytes text, @Scratch Bytes view) {
    int from = 0;
    while (from < text.length()
        && Search.characterIndex(characters, Utf8.decode(text, from)) >= 0) {
      from = Utf8.next(text, from);
    }
    return view.slice(text, from, text.length() - from);
  }

  @SqlFunction(
      name = "rtrim",
      summary =
          "Removes spaces from the end. `trim(TRAILING chars FROM text)` removes any of those characters.",
      example = "rtrim('a  ')",
      result = "a")
  public static Bytes trimEnd(Bytes text, @Scratch Bytes view) {
    int to = text.length();
    while (to > 0 && text.byteAt(to - 1) == ' ') {
      to--;
    }
    return view.slice(text, 0, to);
  }

  @SqlFunction(name = "rtrim")
  public static Bytes trimEnd(Bytes characters, Bytes text, @Scratch Bytes view) {
    int to = 0;
    for (int at = 0; at < text.length(); at = Utf8.next(text, at)) {
      if (Search.characterIndex(characters, Utf8.decode(text, at)) < 0) {
        to = Utf8.next(text, at);
      }
    }
    return view.slice(text, 0, to);
  }

  private static int partEnd(Bytes text, Bytes delimiter, int from) {
    int at = delimiter.length() == 0 ? -1 : Search.forward(text, delimiter, from);
    return at < 0 ? text.length() : at;
  }

  /** Where the next part starts, which after the last is past the end. */
  private static int afterPart(Bytes text, Bytes delimiter, int from) {
    return partEnd(text, delimiter, from) + Math.max(1, delimiter.length());
  }
}
