package dev.millrace.internal.library;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Prepared;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.strings.Encoding;
import dev.millrace.internal.text.Utf8;
import dev.millrace.internal.types.AtomicType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Characters as numbers and bytes. */
public final class CharacterEncodings {
  private CharacterEncodings() {}

  @SqlFunction(
      name = "ascii",
      summary = "The code point of the first character; 0 for an empty string.",
      example = "ascii('A')",
      result = "65")
  public static int ascii(Bytes text) {
    return text.length() == 0 ? 0 : Utf8.decode(text, 0);
  }

  @SqlFunction(
      name = "chr",
      aliases = "char",
      summary =
          "The character whose code point is the number modulo 256; empty for a negative one.",
      example = "chr(65)",
      result = "A")
  public static Bytes chr(long code, @Scratch BytesBuilder out) {
    if (code >= 0) {
      Utf8.append((int) (code & 0xFF), out);
    }
    return out.view();
  }

  @SqlFunction(
      name = "encode",
      summary =
          "The bytes of a string in US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE or UTF-32.",
      example = "hex(encode('é', 'ISO-8859-1'))",
      result = "E9")
  @Sql("binary")
  public static Bytes encode(Bytes text, @Prepared Encoding encoding) {
    return encoding.encode(text);
  }

  @SqlFunction(
      name = "decode",
      summary =
          "The string of bytes in a character set. `decode(value, search, result, ... [, default])` picks the result of the first equal search, NULL included.",
      example = "decode(X'E9', 'ISO-8859-1')",
      result = "é")
  public static Bytes decode(@Sql("binary") Bytes binary, @Prepared Encoding encoding) {
    return encoding.decode(binary);
  }

  @SqlFunction(name = "decode")
  public static Expr lookUp(
      Expressions sql, Expr value, @Sql(value = "any", atLeast = 2) List<Expr> cases) {
    List<Expr> conditions = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    for (int i = 0; i + 1 < cases.size(); i += 2) {
      conditions.add(sql.call("<=>", value, cases.get(i)));
      results.add(cases.get(i + 1));
    }
    // Spark's missing default is a NULL string, which takes part in the result's type.
    return sql.caseWhen(
        conditions,
        results,
        cases.size() % 2 == 1 ? cases.get(cases.size() - 1) : Literal.of(null, AtomicType.STRING));
  }

  @SqlFunction(
      name = "is_valid_utf8",
      summary = "Whether the string is valid UTF-8.",
      example = "is_valid_utf8(X'FF')",
      result = "false")
  public static boolean isValidUtf8(Bytes text) {
    return Utf8.isValid(text);
  }

  @SqlFunction(
      name = "make_valid_utf8",
      summary = "The string with U+FFFD for each broken sequence.",
      example = "hex(make_valid_utf8(X'41FF'))",
      result = "41EFBFBD")
  public static Bytes makeValidUtf8(Bytes text, @Scratch BytesBuilder out) {
    for (int at = 0; at < text.length(); ) {
      Utf8.append(Utf8.decode(text, at), out);
      // Unlike Java's decoder, this replaces each byte of an encoded surrogate.
      boolean surrogate =
          text.byteAt(at) == (byte) 0xED
              && at + 1 < text.length()
              && (text.byteAt(at + 1) & 0xE0) == 0xA0;
      at = surrogate ? at + 1 : Utf8.afterDecoded(text, at);
    }
    return out.view();
  }

  @SqlFunction(
      name = "validate_utf8",
      summary = "The string, or an error if it is not valid UTF-8.",
      example = "validate_utf8('é')",
      result = "é")
  public static Bytes validateUtf8(Bytes text) {
    if (!Utf8.isValid(text)) {
      throw new MillraceException(
          "INVALID_UTF8_STRING",
          "A string is not valid UTF-8. Use `make_valid_utf8` to repair it, or `try_validate_utf8` to get NULL.");
    }
    return text;
  }

  @SqlFunction(
      name = "try_validate_utf8",
      summary = "The string, or NULL if it is not valid UTF-8.",
      example = "try_validate_utf8(X'FF') IS NULL",
      result = "true")
  public static @Nullable Bytes tryValidateUtf8(Bytes text) {
    return Utf8.isValid(text) ? text : null;
  }
}
