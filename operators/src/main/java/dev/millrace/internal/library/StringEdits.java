package dev.millrace.internal.library;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Default;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.strings.LetterCase;
import dev.millrace.internal.strings.Search;
import dev.millrace.internal.text.Utf8;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import java.util.List;

/** Strings with their characters changed. */
public final class StringEdits {
  private StringEdits() {}

  @SqlFunction(
      name = "upper",
      aliases = "ucase",
      summary = "The string in upper case.",
      example = "upper('Maß')",
      result = "MASS")
  public static Bytes upper(Bytes text, @Scratch BytesBuilder out) {
    LetterCase.upper(text, out);
    return out.view();
  }

  @SqlFunction(
      name = "lower",
      aliases = "lcase",
      summary = "The string in lower case.",
      example = "lower('ÉTÉ')",
      result = "été")
  public static Bytes lower(Bytes text, @Scratch BytesBuilder out) {
    LetterCase.lower(text, out);
    return out.view();
  }

  @SqlFunction(
      name = "initcap",
      summary = "Capitalizes each word between spaces, and lowers its other letters.",
      example = "initcap('mILL race')",
      result = "Mill Race")
  public static Bytes initcap(Bytes text, @Scratch BytesBuilder out) {
    LetterCase.title(text, out);
    return out.view();
  }

  @SqlFunction(
      name = "reverse",
      summary =
          "The characters of a string, bytes of a binary or elements of an array, last first.",
      example = "reverse('año')",
      result = "oña")
  public static Bytes reverse(Bytes text, @Scratch BytesBuilder out) {
    byte[] target = out.reserve(text.length());
    for (int at = 0; at < text.length(); ) {
      int end = Utf8.next(text, at);
      System.arraycopy(text.array(), text.offset() + at, target, text.length() - end, end - at);
      at = end;
    }
    out.setLength(text.length());
    return out.view();
  }

  @SqlFunction(name = "reverse")
  @Sql("binary")
  public static Bytes binaryReverse(@Sql("binary") Bytes binary, @Scratch BytesBuilder out) {
    for (int at = binary.length() - 1; at >= 0; at--) {
      out.append(binary.byteAt(at));
    }
    return out.view();
  }

  @SqlFunction(
      name = "replace",
      summary = "Replaces each occurrence of a part, or removes it if no replacement is given.",
      example = "replace('1,000,000', ',', '_')",
      result = "1_000_000")
  public static Bytes replace(
      Bytes text, Bytes part, @Default("") Bytes replacement, @Scratch BytesBuilder out) {
    if (part.length() == 0) {
      return text;
    }
    int copied = 0;
    for (int at = Search.forward(text, part, 0); at >= 0; at = Search.forward(text, part, copied)) {
      out.append(text.array(), text.offset() + copied, at - copied).append(replacement);
      copied = at + part.length();
    }
    return out.append(text.array(), text.offset() + copied, text.length() - copied).view();
  }

  @SqlFunction(
      name = "translate",
      summary =
          "Replaces each character of the second argument by the one at its position in the third, or removes it.",
      example = "translate('a-b c', '- ', '_')",
      result = "a_bc")
  public static Bytes translate(Bytes text, Bytes from, Bytes to, @Scratch BytesBuilder out) {
    for (int at = 0; at < text.length(); at = Utf8.afterDecoded(text, at)) {
      int character = Utf8.decode(text, at);
      int index = Search.characterIndex(from, character);
      int substitute = Utf8.skip(to, 0, index);
      if (index < 0) {
        Utf8.append(character, out);
      } else if (substitute < to.length()) {
        Utf8.append(Utf8.decode(to, substitute), out);
      }
    }
    return out.view();
  }

  @SqlFunction(
      name = "mask",
      summary =
          "Replaces upper-case letters, lower-case letters, digits and other characters; by default with X, x, n and NULL, which keeps them.",
      example = "mask('Ab-12')",
      result = "Xx-nn")
  public static Expr mask(
      Expressions sql,
      Expr text,
      @Sql(value = "any", constant = true) @Default("X") Expr upper,
      @Sql(value = "any", constant = true) @Default("x") Expr lower,
      @Sql(value = "any", constant = true) @Default("n") Expr digit,
      @Sql(value = "any", constant = true) @Default("NULL") Expr other) {
    List<Expr> arguments = List.of(text, upper, lower, digit, other);
    for (int i = 0; i < arguments.size(); i++) {
      DataType type = arguments.get(i).type();
      if (type != AtomicType.STRING && type != AtomicType.VOID) {
        throw TypeErrors.unexpectedInput("mask", i, "STRING", arguments.get(i));
      }
    }
    return sql.invoke(
        "mask",
        StringEdits.class,
        "applyMask",
        AtomicType.STRING,
        sql.cast(text, AtomicType.STRING),
        maskCharacter(upper),
        maskCharacter(lower),
        maskCharacter(digit),
        maskCharacter(other));
  }

  /** Each mask is a code point, or -1 to keep the character. */
  public static Bytes applyMask(
      Bytes text, int upper, int lower, int digit, int other, @Scratch BytesBuilder out) {
    for (int at = 0; at < text.length(); at = Utf8.afterDecoded(text, at)) {
      int character = Utf8.decode(text, at);
      int mask =
          switch (Character.getType(character)) {
            case Character.UPPERCASE_LETTER -> upper;
            case Character.LOWERCASE_LETTER -> lower;
            case Character.DECIMAL_DIGIT_NUMBER -> digit;
            default -> other;
          };
      Utf8.append(mask < 0 ? character : mask, out);
    }
    return out.view();
  }

  @SqlFunction(
      name = "quote",
      summary = "The string in single quotes, with a backslash before each one inside.",
      example = "quote('a')",
      result = "'a'")
  public static Bytes quote(Bytes text, @Scratch BytesBuilder out) {
    out.append('\'');
    for (int at = 0; at < text.length(); at++) {
      if (text.byteAt(at) == '\'') {
        out.append('\\');
      }
      out.append(text.byteAt(at));
    }
    return out.append('\'').view();
  }

  private static Expr maskCharacter(Expr constant) {
    if (!(((Literal) constant).value() instanceof String text)) {
      return Literal.of(-1, AtomicType.INT);
    }
    if (text.codePoints().count() != 1) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.INPUT_SIZE_NOT_ONE",
          "`mask` cannot replace a character with '%s'. Pass one character, or NULL to keep it."
              .formatted(text));
    }
    return Literal.of(text.codePointAt(0), AtomicType.INT);
  }
}
