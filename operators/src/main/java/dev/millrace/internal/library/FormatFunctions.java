package dev.millrace.internal.library;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Prepared;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.strings.GroupedNumbers;
import dev.millrace.internal.strings.NumberPicture;
import dev.millrace.internal.strings.PictureReader;
import dev.millrace.internal.strings.PictureWriter;
import dev.millrace.internal.strings.Printf;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.TypeCoercion;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Printing and reading values by a format. */
public final class FormatFunctions {
  private FormatFunctions() {}

  @SqlFunction(
      name = "format_string",
      aliases = "printf",
      summary = "The arguments in a format of `java.util.Formatter`.",
      example = "format_string('%s-%03d', 'a', 7)",
      result = "a-007")
  public static Expr formatString(Expressions sql, @Sql("string") Expr format, List<Expr> values) {
    List<Expr> arguments = new ArrayList<>(List.of(format));
    for (Expr value : values) {
      arguments.add(
          value.type().carrier() == Carrier.ROW ? sql.cast(value, AtomicType.STRING) : value);
    }
    return sql.invoke(
        "format_string", FormatFunctions.class, "print", AtomicType.STRING, arguments);
  }

  public static Bytes print(
      @Prepared Printf format, @Nullable Value[] values, @Scratch BytesBuilder out) {
    format.print(values, out);
    return out.view();
  }

  @SqlFunction(
      name = "format_number",
      summary =
          "A number with commas and so many decimal places, rounded half to even, or in a pattern of `java.text.DecimalFormat`.",
      example = "format_number(12345.678, 2)",
      result = "12,345.68")
  public static Expr formatNumber(Expressions sql, Expr number, Expr format) {
    if (!TypeCoercion.isNumeric(number.type()) && number.type() != AtomicType.VOID) {
      throw TypeErrors.unexpectedInput("format_number", 0, "a number", number);
    }
    boolean pattern = format.type() == AtomicType.STRING;
    if (!pattern && format.type() != AtomicType.INT && format.type() != AtomicType.VOID) {
      throw TypeErrors.unexpectedInput("format_number", 1, "INT or STRING", format);
    }
    return sql.invoke(
        "format_number",
        FormatFunctions.class,
        pattern ? "inPattern" : "withPlaces",
        AtomicType.STRING,
        number,
        format);
  }

  public static Bytes inPattern(Value number, @Prepared GroupedNumbers format) {
    return format.print(number);
  }

  public static @Nullable Bytes withPlaces(
      Value number, int places, @Scratch GroupedNumbers format) {
    return places < 0 ? null : format.withPlaces(places).print(number);
  }

  @SqlFunction(
      name = "to_char",
      aliases = "to_varchar",
      summary =
          "A number in a format such as 'S$9,999.00', a date or timestamp in a pattern, or a binary in 'hex', 'base64' or 'utf-8'.",
      example = "to_char(1234.5, '$9,999.00')",
      result = "$1,234.50")
  public static Expr toChar(Expressions sql, Expr value, @Sql("string") Expr format) {
    if (TypeCoercion.isDatetime(value.type())) {
      return sql.call("date_format", value, format);
    }
    Literal constant = sql.fold(format).orElseThrow(() -> TypeErrors.notConstant("to_char", 1));
    if (value.type() != AtomicType.BINARY) {
      return sql.invoke(
          "to_char",
          FormatFunctions.class,
          "inPicture",
          AtomicType.STRING,
          sql.coerce("to_char", 0, value, "decimal"),
          constant);
    }
    return switch (String.valueOf(constant.value()).toLowerCase(Locale.ROOT)) {
      case "hex" -> sql.call("hex", value);
      case "base64" -> sql.call("base64", value);
      case "utf-8" -> sql.call("decode", value, constant);
      default ->
          throw new AnalysisException(
              "INVALID_PARAMETER_VALUE.BINARY_FORMAT",
              "`to_char` has no format '%s' for a binary. Use 'hex', 'base64' or 'utf-8'."
                  .formatted(constant.value()));
    };
  }

  public static Bytes inPicture(Decimal value, @Prepared PictureWriter format) {
    return format.write(value);
  }

  @SqlFunction(
      name = "to_number",
      summary = "The decimal that text in a format such as 'S$9,999.00' stands for.",
      example = "to_number('$1,234.50', '$9,999.99')",
      result = "1234.50",
      resultType = "pictureType")
  public static Decimal toNumber(Bytes text, @Sql(constant = true) @Prepared PictureReader format) {
    Decimal number = format.read(text);
    if (number == null) {
      throw new MillraceException(
          "INVALID_FORMAT.MISMATCH_INPUT",
          "'%s' does not match the number format '%s'. Use `try_to_number` to get NULL."
              .formatted(Substrings.substring(text, 1, 100, new Bytes()), format.format()));
    }
    return number;
  }

  @SqlFunction(
      name = "try_to_number",
      summary = "`to_number`, with NULL for text that does not match.",
      example = "try_to_number('12', '$99') IS NULL",
      result = "true",
      resultType = "pictureType")
  public static @Nullable Decimal tryToNumber(
      Bytes text, @Sql(constant = true) @Prepared PictureReader format) {
    return format.read(text);
  }

  public static DataType pictureType(CallSite site) {
    return site.constant(1) instanceof String format
        ? NumberPicture.parse(format).type()
        : new DecimalType(10, 0);
  }
}
