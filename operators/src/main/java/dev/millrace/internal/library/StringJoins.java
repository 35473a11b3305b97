package dev.millrace.internal.library;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Default;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.text.Utf8;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Strings and binaries that are put together from others. */
public final class StringJoins {
  private static final Bytes SPACE = Bytes.utf8(" ");

  private StringJoins() {}

  @SqlFunction(
      name = "concat",
      summary = "Joins strings, binaries or arrays; also written `a || b`. NULL if any is NULL.",
      example = "concat('mill', 'race')",
      result = "millrace")
  public static Expr concat(Expressions sql, List<Expr> values) {
    long arrays = values.stream().filter(value -> value.type() instanceof ArrayType).count();
    if (arrays > 0) {
      if (arrays < values.size()) {
        throw TypeErrors.differentTypes("concat", values.stream().map(Expr::type).toList());
      }
      return ArrayBuilding.concat(sql, values);
    }
    DataType type = binaryOrString(values);
    return sql.invoke(
        "concat",
        StringJoins.class,
        "join",
        type,
        IntStream.range(0, values.size())
            .mapToObj(i -> sql.coerce("concat", i, values.get(i), type))
            .toList());
  }

  public static Bytes join(Bytes[] parts, @Scratch BytesBuilder out) {
    for (Bytes part : parts) {
      out.append(part);
    }
    return out.view();
  }

  @SqlFunction(
      name = "concat_ws",
      summary = "Joins strings and arrays of strings with a separator, skipping NULLs.",
      example = "concat_ws('-', 'a', NULL, array('b', 'c'))",
      result = "a-b-c")
  public static Bytes concatWithSeparator(
      Bytes separator,
      @Sql("string|array<string>") @Nullable Value[] parts,
      CallSite site,
      @Scratch Row array,
      @Scratch Bytes view,
      @Scratch BytesBuilder out) {
    // Every part gets a separator after it, and the last one is taken back.
    for (int i = 0; i < parts.length; i++) {
      Value part = parts[i];
      if (part != null && site.argumentType(i + 1) == AtomicType.STRING) {
        out.append(part.getBytes()).append(separator);
      } else if (part != null) {
        part.getRow(array);
        for (int k = 0; k < array.size(); k++) {
          if (!array.isNull(k)) {
            out.append(array.getBytes(k, view)).append(separator);
          }
        }
      }
    }
    out.setLength(Math.max(0, out.length() - separator.length()));
    return out.view();
  }

  @SqlFunction(
      name = "elt",
      summary = "The nth of the following strings or binaries, counting from 1.",
      example = "elt(2, 'a', 'b')",
      result = "b")
  public static Expr elt(
      Expressions sql,
      @Sql("int") Expr position,
      @Sql(value = "string|binary", atLeast = 1) List<Expr> choices) {
    return sql.invoke(
        "elt",
        StringJoins.class,
        "choose",
        binaryOrString(choices),
        Stream.concat(Stream.of(position), choices.stream()).toList());
  }

  public static @Nullable Bytes choose(int position, @Nullable Bytes[] choices) {
    if (position < 1 || position > choices.length) {
      throw new MillraceException(
          "INVALID_ARRAY_INDEX",
          "`elt` has no choice %d. Ask for one from 1 to %d.".formatted(position, choices.length));
    }
    return choices[position - 1];
  }

  @SqlFunction(
      name = "repeat",
      summary = "The string, that many times.",
      example = "repeat('ab', 3)",
      result = "ababab")
  public static Bytes repeat(Bytes text, int times, @Scratch BytesBuilder out) {
    out.reserve((long) text.length() * times);
    for (int i = 0; i < times && text.length() > 0; i++) {
      out.append(text);
    }
    return out.view();
  }

  @SqlFunction(
      name = "space",
      summary = "That many spaces.",
      example = "'a' || space(1) || 'b'",
      result = "a b")
  public static Bytes space(int count, @Scratch BytesBuilder out) {
    return repeat(SPACE, count, out);
  }

  @SqlFunction(
      name = "lpad",
      summary =
          "Pads on the left, or cuts, to a length. The padding is spaces, or zero bytes, unless given.",
      example = "lpad('7', 3, '0')",
      result = "007")
  public static Expr leftPad(
      Expressions sql,
      @Sql("string|binary") Expr value,
      @Sql("int") Expr length,
      @Sql("string|binary") Expr padding) {
    return padded(sql, "lpad", value, length, padding);
  }

  @SqlFunction(name = "lpad")
  public static Expr leftPad(
      Expressions sql, @Sql("string|binary") Expr value, @Sql("int") Expr length) {
    return leftPad(sql, value, length, blank(value));
  }

  @SqlFunction(
      name = "rpad",
      summary =
          "Pads on the right, or cuts, to a length. The padding is spaces, or zero bytes, unless given.",
      example = "rpad('7', 3, '0')",
      result = "700")
  public static Expr rightPad(
      Expressions sql,
      @Sql("string|binary") Expr value,
      @Sql("int") Expr length,
      @Sql("string|binary") Expr padding) {
    return padded(sql, "rpad", value, length, padding);
  }

  @SqlFunction(name = "rpad")
  public static Expr rightPad(
      Expressions sql, @Sql("string|binary") Expr value, @Sql("int") Expr length) {
    return rightPad(sql, value, length, blank(value));
  }

  public static Bytes pad(
      Bytes value,
      int length,
      Bytes padding,
      boolean onLeft,
      CallSite site,
      @Scratch Bytes view,
      @Scratch BytesBuilder out) {
    boolean binary = site.type() == AtomicType.BINARY;
    long missing = (long) length - size(value, binary);
    if (missing <= 0 || padding.length() == 0) {
      return part(value, 1, length, binary, view);
    }
    int unit = size(padding, binary);
    if (!onLeft) {
      out.append(value);
    }
    repeat(padding, (int) (missing / unit), out);
    out.append(part(padding, 1, (int) (missing % unit), binary, view));
    return onLeft ? out.append(value).view() : out.view();
  }

  @SqlFunction(
      name = "overlay",
      summary =
          "Writes a replacement over a string or binary from a position, in place of its own length or the given one.",
      example = "overlay('millrace' PLACING 'pond' FROM 5)",
      result = "millpond")
  public static Expr overlay(
      Expressions sql,
      @Sql("string|binary") Expr value,
      @Sql("string|binary") Expr replacement,
      @Sql("int") Expr position,
      @Sql("int") @Default("-1") Expr length) {
    if (!value.type().equals(replacement.type())) {
      throw TypeErrors.differentTypes("overlay", List.of(value.type(), replacement.type()));
    }
    return sql.invoke(
        "overlay",
        StringJoins.class,
        "overwrite",
        value.type(),
        value,
        replacement,
        position,
        length);
  }

  public static Bytes overwrite(
      Bytes value,
      Bytes replacement,
      int position,
      int length,
      CallSite site,
      @Scratch Bytes view,
      @Scratch BytesBuilder out) {
    boolean binary = site.type() == AtomicType.BINARY;
    int resumeAt =
        (int)
            Math.min(
                Integer.MAX_VALUE,
                (long) position + (length >= 0 ? length : size(replacement, binary)));
    out.append(part(value, 1, Math.max(1, position) - 1, binary, view)).append(replacement);
    return out.append(part(value, resumeAt, Integer.MAX_VALUE, binary, view)).view();
  }

  private static int size(Bytes value, boolean binary) {
    return binary ? value.length() : Utf8.count(value);
  }

  private static Bytes part(Bytes value, int position, int length, boolean binary, Bytes view) {
    return binary
        ? Substrings.binarySubstring(value, position, length, view)
        : Substrings.substring(value, position, length, view);
  }

  private static Expr padded(Expressions sql, String name, Expr value, Expr length, Expr padding) {
    return sql.invoke(
        name,
        StringJoins.class,
        "pad",
        binaryOrString(List.of(value, padding)),
        value,
        length,
        padding,
        Literal.of(name.equals("lpad"), AtomicType.BOOLEAN));
  }

  private static Expr blank(Expr value) {
    return Literal.of(value.type() == AtomicType.BINARY ? new byte[1] : " ", value.type());
  }

  private static DataType binaryOrString(List<Expr> values) {
    return !values.isEmpty() && values.stream().allMatch(value -> value.type() == AtomicType.BINARY)
        ? AtomicType.BINARY
        : AtomicType.STRING;
  }
}
