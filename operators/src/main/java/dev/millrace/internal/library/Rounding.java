package dev.millrace.internal.library;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.decimal.Decimals;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Default;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.text.NumberParser;
import dev.millrace.internal.text.NumberPrinter;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.Integrals;
import dev.millrace.internal.types.TypeCoercion;
import java.math.RoundingMode;

/**
 * Rounds numbers to a count of digits after the point, which is negative for tens, hundreds and so
 * on.
 */
public final class Rounding {
  /** Beyond the digits of any DOUBLE, so a scale past it changes nothing more. */
  private static final int MAX_SCALE = 400;

  private Rounding() {}

  /** Scratch that knows how its call rounds. */
  public static final class Rounder {
    private final RoundingMode mode;
    private final DataType type;
    private final Decimal digits = new Decimal();
    private final Value result = new Value();
    private final BytesBuilder text = new BytesBuilder();
    private final NumberParser parser = new NumberParser();

    public Rounder(CallSite site) {
      type = site.type();
      mode =
          switch (site.name()) {
            case "ceil" -> RoundingMode.CEILING;
            case "floor" -> RoundingMode.FLOOR;
            case "bround" -> RoundingMode.HALF_EVEN;
            default -> RoundingMode.HALF_UP;
          };
    }

    private Decimal round(Decimal value, int scale) {
      return Decimals.rescale(
          value, Math.max(-MAX_SCALE, Math.min(scale, value.scale())), mode, digits);
    }

    /** Rounds the digits that a finite double prints as, so 1.005 becomes 1.01. */
    private Decimal round(double value, int scale) {
      NumberPrinter.appendDouble(text.clear(), value);
      parser.parseDecimal(text.array(), 0, text.length(), digits);
      return round(digits, scale);
    }

    private MillraceException overflow(String errorClass, Object value) {
      return new MillraceException(
          errorClass,
          "Rounding %s overflows %s. Cast it to a wider type first.".formatted(value, type.sql()));
    }
  }

  @SqlFunction(
      name = "round",
      summary =
          "Rounds to a constant count of digits after the point, by default 0; halves go away from zero.",
      example = "round(2.345, 2)",
      result = "2.35")
  public static Expr round(
      Expressions sql,
      @Sql("numeric") Expr value,
      @Sql(value = "int", constant = true) @Default("0") Expr scale) {
    return toScale(sql, "round", value, scale);
  }

  @SqlFunction(
      name = "bround",
      summary = "As round, but halves go to the even neighbour.",
      example = "bround(2.345, 2)",
      result = "2.34")
  public static Expr roundHalfEven(
      Expressions sql,
      @Sql("numeric") Expr value,
      @Sql(value = "int", constant = true) @Default("0") Expr scale) {
    return toScale(sql, "bround", value, scale);
  }

  @SqlFunction(
      name = "ceil",
      aliases = "ceiling",
      summary =
          "Rounds up to a whole number or, as a DECIMAL, to a constant count of digits after the point.",
      example = "ceil(2.01)",
      result = "3")
  public static Expr ceil(Expressions sql, @Sql("numeric") Expr value) {
    return toWhole(sql, "ceil", value);
  }

  @SqlFunction(name = "ceil", aliases = "ceiling")
  public static Expr ceil(Expressions sql, @Sql("decimal") Expr value, Expr scale) {
    return toScale(sql, "ceil", value, constantInt(sql, "ceil", scale));
  }

  @SqlFunction(
      name = "floor",
      summary =
          "Rounds down to a whole number or, as a DECIMAL, to a constant count of digits after the point.",
      example = "floor(-2.01)",
      result = "-3")
  public static Expr floor(Expressions sql, @Sql("numeric") Expr value) {
    return toWhole(sql, "floor", value);
  }

  @SqlFunction(name = "floor")
  public static Expr floor(Expressions sql, @Sql("decimal") Expr value, Expr scale) {
    return toScale(sql, "floor", value, constantInt(sql, "floor", scale));
  }

  @SqlFunction(
      name = "rint",
      summary = "The nearest whole DOUBLE; halves go to the even neighbour.",
      example = "rint(2.5)",
      result = "2.0")
  public static double rint(double value) {
    return Math.rint(value);
  }

  public static Value rounded(long value, int scale, @Scratch Rounder rounder) {
    Decimal whole =
        Decimals.rescale(
            rounder.round(rounder.digits.set(value, 0), scale), 0, rounder.mode, rounder.digits);
    long max = Integrals.max(rounder.type);
    if (!whole.isCompact() || whole.unscaledLong() > max || whole.unscaledLong() < ~max) {
      throw rounder.overflow("ARITHMETIC_OVERFLOW", value);
    }
    return rounder.result.setLong(whole.unscaledLong());
  }

  public static double rounded(double value, int scale, @Scratch Rounder rounder) {
    return Double.isFinite(value) ? Decimals.toDouble(rounder.round(value, scale)) : value;
  }

  public static float rounded(float value, int scale, @Scratch Rounder rounder) {
    return Float.isFinite(value) ? Decimals.toFloat(rounder.round(value, scale)) : value;
  }

  public static Decimal rounded(Decimal value, int scale, @Scratch Rounder rounder) {
    DecimalType type = (DecimalType) rounder.type;
    if (!Decimals.toType(
        rounder.round(value, scale), type.precision(), type.scale(), rounder.digits)) {
      throw rounder.overflow("NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION", value.toBigDecimal());
    }
    return rounder.digits;
  }

  /** As in Spark, NaN gives 0. */
  public static long whole(double value, @Scratch Rounder rounder) {
    double whole = rounder.mode == RoundingMode.CEILING ? Math.ceil(value) : Math.floor(value);
    if (!Integrals.fitsLong(whole) && !Double.isNaN(whole)) {
      throw rounder.overflow("ARITHMETIC_OVERFLOW", value);
    }
    return (long) whole;
  }

  private static Expr toWhole(Expressions sql, String function, Expr value) {
    if (value.type() instanceof DecimalType decimal) {
      return decimal.scale() == 0
          ? value
          : toScale(sql, function, value, Literal.of(0, AtomicType.INT));
    }
    return TypeCoercion.isIntegral(value.type())
        ? sql.cast(value, AtomicType.BIGINT)
        : sql.invoke(function, Rounding.class, "whole", AtomicType.BIGINT, value);
  }

  private static Expr toScale(Expressions sql, String function, Expr value, Expr scale) {
    DataType type =
        value.type() instanceof DecimalType decimal
            ? roundedType(decimal, ((Literal) scale).value() instanceof Integer digits ? digits : 0)
            : value.type();
    return sql.invoke(function, Rounding.class, "rounded", type, value, scale);
  }

  /** It has one more digit before the point, for a carry. */
  private static DecimalType roundedType(DecimalType input, int scale) {
    int wholeDigits = input.precision() - input.scale() + 1;
    if (scale < 0) {
      return DecimalType.bounded(Math.max(wholeDigits, 1 - Math.max(scale, -MAX_SCALE)), 0);
    }
    int kept = Math.min(input.scale(), scale);
    return DecimalType.bounded(wholeDigits + kept, kept);
  }

  private static Expr constantInt(Expressions sql, String function, Expr scale) {
    return sql.fold(scale)
        .filter(literal -> literal.type() == AtomicType.INT && !literal.isNull())
        .orElseThrow(
            () ->
                new AnalysisException(
                    "NON_FOLDABLE_ARGUMENT",
                    "Argument 2 of `%s` must be a constant INT that is not NULL."
                        .formatted(function)));
  }
}
