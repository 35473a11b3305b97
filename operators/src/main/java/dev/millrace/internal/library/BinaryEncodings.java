package dev.millrace.internal.library;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Default;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.text.Base64Codec;
import dev.millrace.internal.types.AtomicType;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Bytes and integers as digits: Base64, hexadecimal and other bases. */
public final class BinaryEncodings {
  private static final String DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

  private BinaryEncodings() {}

  @SqlFunction(
      name = "base64",
      summary = "The bytes in Base64, with CRLF after every 76 characters.",
      example = "base64('mill')",
      result = "bWlsbA==")
  public static Bytes base64(@Sql("binary") Bytes binary, @Scratch BytesBuilder out) {
    Base64Codec.encodeMime(binary, out);
    return out.view();
  }

  @SqlFunction(
      name = "unbase64",
      summary = "The bytes of Base64 text. Characters outside its alphabet are skipped.",
      example = "unbase64('bWlsbA==')",
      result = "mill")
  @Sql("binary")
  public static Bytes unbase64(Bytes text, @Scratch BytesBuilder out) {
    if (!Base64Codec.decodeMime(text, out)) {
      throw malformed("Base64");
    }
    return out.view();
  }

  @SqlFunction(
      name = "hex",
      summary = "An integer, or the bytes of a string or binary, in hexadecimal.",
      example = "hex(255)",
      result = "FF")
  public static Bytes hex(long value, @Scratch BytesBuilder out) {
    return appendUnsigned(value, 16, out).view();
  }

  @SqlFunction(name = "hex")
  public static Bytes hex(@Sql("string|binary") Bytes value, @Scratch BytesBuilder out) {
    for (int at = 0; at < value.length(); at++) {
      appendHex(value.byteAt(at), out);
    }
    return out.view();
  }

  @SqlFunction(
      name = "unhex",
      summary = "The bytes of hexadecimal text; NULL if it has another character.",
      example = "unhex('6D696c6c')",
      result = "mill")
  @Sql("binary")
  public static @Nullable Bytes unhex(Bytes text, @Scratch BytesBuilder out) {
    for (int at = -(text.length() % 2); at < text.length(); at += 2) {
      int value = (at < 0 ? 0 : digit(text.byteAt(at), 16) << 4) | digit(text.byteAt(at + 1), 16);
      if (value < 0) {
        return null;
      }
      out.append((byte) value);
    }
    return out.view();
  }

  @SqlFunction(
      name = "bin",
      summary = "An integer in binary, as two's complement.",
      example = "bin(10)",
      result = "1010")
  public static Bytes bin(long value, @Scratch BytesBuilder out) {
    return appendUnsigned(value, 2, out).view();
  }

  @SqlFunction(
      name = "conv",
      summary =
          "A 64-bit number from one base, 2 to 36, in another. It is unsigned unless the second base is negative.",
      example = "conv('ff', 16, 10)",
      result = "255")
  public static @Nullable Bytes conv(
      Bytes number, int fromBase, int toBase, @Scratch Bytes view, @Scratch BytesBuilder out) {
    Bytes text = Substrings.trim(number, view);
    if (text.length() == 0 || !isBase(fromBase) || !(isBase(toBase) || isBase(-toBase))) {
      return null;
    }
    boolean negative = text.byteAt(0) == '-';
    long value = readUnsigned(text, negative ? 1 : 0, fromBase);
    if (toBase > 0) {
      return appendUnsigned(!negative ? value : value < 0 ? -1 : -value, toBase, out).view();
    }
    if (negative || value < 0) {
      out.append('-');
    }
    return appendUnsigned(value < 0 ? -value : value, -toBase, out).view();
  }

  @SqlFunction(
      name = "to_binary",
      summary = "The bytes of text in the format 'hex' (the default), 'base64' or 'utf-8'.",
      example = "to_binary('bWlsbA==', 'base64')",
      result = "mill")
  public static Expr toBinary(
      Expressions sql,
      @Sql("string") Expr text,
      @Sql(value = "string", constant = true) @Default("hex") Expr format) {
    return binaryOf(sql, "to_binary", text, format);
  }

  @SqlFunction(
      name = "try_to_binary",
      summary = "`to_binary`, with NULL for malformed text or an unknown format.",
      example = "try_to_binary('xyz') IS NULL",
      result = "true")
  public static Expr tryToBinary(
      Expressions sql,
      @Sql("string") Expr text,
      @Sql(value = "string", constant = true) @Default("hex") Expr format) {
    return binaryOf(sql, "try_to_binary", text, format);
  }

  public static @Nullable Bytes readBinary(
      Bytes text, boolean hex, boolean orNull, @Scratch BytesBuilder out) {
    boolean valid =
        hex
            ? unhex(text, out) != null
            : Base64Codec.isClean(text) && Base64Codec.decodeMime(text, out);
    if (!valid && !orNull) {
      throw malformed(hex ? "hexadecimal" : "Base64");
    }
    return valid ? out.view() : null;
  }

  static void appendHex(byte value, BytesBuilder out) {
    out.append(DIGITS.charAt((value >> 4) & 0xF)).append(DIGITS.charAt(value & 0xF));
  }

  /** The digit's value, or -1. */
  static int digit(byte character, int base) {
    return character < 0 ? -1 : Character.digit(character, base);
  }

  private static Expr binaryOf(Expressions sql, String name, Expr text, Expr format) {
    boolean orNull = name.startsWith("try_");
    String kind =
        ((Literal) format).value() instanceof String given ? given.toLowerCase(Locale.ROOT) : null;
    if ("utf-8".equals(kind) || "utf8".equals(kind)) {
      return sql.call("encode", text, Literal.of("UTF-8", AtomicType.STRING));
    }
    if ("hex".equals(kind) || "base64".equals(kind)) {
      return sql.invoke(
          name,
          BinaryEncodings.class,
          "readBinary",
          AtomicType.BINARY,
          text,
          Literal.of("hex".equals(kind), AtomicType.BOOLEAN),
          Literal.of(orNull, AtomicType.BOOLEAN));
    }
    if (kind == null || orNull) {
      return Literal.of(null, AtomicType.BINARY);
    }
    throw new AnalysisException(
        "DATATYPE_MISMATCH.INVALID_ARG_VALUE",
        "`to_binary` has no format '%s'. Use 'hex', 'base64' or 'utf-8'.".formatted(kind));
  }

  private static boolean isBase(int base) {
    return base >= Character.MIN_RADIX && base <= Character.MAX_RADIX;
  }

  /** Reads up to the first character that is no digit. */
  private static long readUnsigned(Bytes text, int from, int base) {
    long most = Long.divideUnsigned(-1, base);
    long value = 0;
    for (int at = from; at < text.length() && digit(text.byteAt(at), base) >= 0; at++) {
      long longer = value * base + digit(text.byteAt(at), base);
      if (Long.compareUnsigned(value, most) > 0 || Long.compareUnsigned(longer, value * base) < 0) {
        throw new MillraceException(
            "ARITHMETIC_OVERFLOW",
            "A number for `conv` does not fit 64 bits. Convert fewer digits.");
      }
      value = longer;
    }
    return value;
  }

  private static BytesBuilder appendUnsigned(long value, int base, BytesBuilder out) {
    long higher = Long.divideUnsigned(value, base);
    if (higher != 0) {
      appendUnsigned(higher, base, out);
    }
    return out.append(DIGITS.charAt((int) (value - higher * base)));
  }

  private static MillraceException malformed(String format) {
    return new MillraceException(
        "CONVERSION_INVALID_INPUT",
        "The text is not valid %s. Correct it, or use `try_to_binary` to get NULL."
            .formatted(format));
  }
}
