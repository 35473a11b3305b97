package dev.millrace.internal.library;

import dev.millrace.internal.arithmetic.Arithmetic;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.TypeCoercion;
import org.jspecify.annotations.Nullable;

/**
 * Functions on real numbers. Where Spark uses {@link StrictMath} so do these, for the same last
 * digit.
 */
public final class MathFunctions {
  private static final double LOG_2 = StrictMath.log(2);
  private static final int LARGEST_FACTORIAL = 20;

  private MathFunctions() {}

  @SqlFunction(
      name = "abs",
      summary = "A number or an interval without its sign.",
      example = "abs(-2.50)",
      result = "2.50")
  public static Expr abs(Expressions sql, Expr argument) {
    Expr value = Arithmetic.signed(sql, "abs", argument);
    DataType type = value.type();
    if (TypeCoercion.isFloating(type)) {
      return sql.invoke("abs", Math.class, "abs", type, value);
    }
    Expr isNegative = sql.call("<", sql.call("sign", value), Literal.of(0.0, AtomicType.DOUBLE));
    return sql.call("if", isNegative, Arithmetic.negate(sql, value), value);
  }

  @SqlFunction(
      name = "sign",
      aliases = "signum",
      summary = "-1.0, 0.0 or 1.0, by the sign of a number or an interval.",
      example = "sign(-7)",
      result = "-1.0")
  public static double sign(double value) {
    return Math.signum(value);
  }

  @SqlFunction(name = "sign", aliases = "signum")
  public static double signOfWhole(@Sql("integral|year_month|day_time") long value) {
    return Long.signum(value);
  }

  @SqlFunction(name = "sign", aliases = "signum")
  public static double signOfDecimal(Decimal value) {
    return value.signum();
  }

  @SqlFunction(
      name = "e",
      summary = "Euler's number.",
      example = "e()",
      result = "2.718281828459045")
  public static double e() {
    return Math.E;
  }

  @SqlFunction(
      name = "sqrt",
      summary = "The square root; NaN for a negative number.",
      example = "sqrt(6.25)",
      result = "2.5")
  public static double sqrt(double value) {
    return Math.sqrt(value);
  }

  @SqlFunction(name = "cbrt", summary = "The cube root.", example = "cbrt(-27)", result = "-3.0")
  public static double cbrt(double value) {
    return Math.cbrt(value);
  }

  @SqlFunction(
      name = "hypot",
      summary = "The square root of the sum of two squares.",
      example = "hypot(3, 4)",
      result = "5.0")
  public static double hypot(double x, double y) {
    return Math.hypot(x, y);
  }

  @SqlFunction(
      name = "power",
      aliases = "pow",
      summary = "The first number raised to the second.",
      example = "power(2, 10)",
      result = "1024.0")
  public static double power(double base, double exponent) {
    // Java 17's StrictMath allocates here for most exponents, but Math.pow may differ in the last
    // digit.
    return StrictMath.pow(base, exponent);
  }

  @SqlFunction(
      name = "exp",
      summary = "e raised to the number.",
      example = "exp(0)",
      result = "1.0")
  public static double exp(double value) {
    return StrictMath.exp(value);
  }

  @SqlFunction(
      name = "expm1",
      summary = "exp(x) - 1, exact even near zero.",
      example = "expm1(1e-20)",
      result = "1.0E-20")
  public static double expm1(double value) {
    return StrictMath.expm1(value);
  }

  @SqlFunction(
      name = "ln",
      aliases = "log",
      summary = "The natural logarithm; NULL unless the number is positive.",
      example = "ln(1)",
      result = "0.0")
  @Sql("double")
  public static @Nullable Value ln(double value, @Scratch Value out) {
    return value <= 0 ? null : out.setDouble(StrictMath.log(value));
  }

  @SqlFunction(
      name = "log",
      summary =
          "The logarithm of the second number to the base of the first; with one argument, the same as ln.",
      example = "log(2, 32)",
      result = "5.0")
  @Sql("double")
  public static @Nullable Value log(double base, double value, @Scratch Value out) {
    return base <= 0 || value <= 0
        ? null
        : out.setDouble(StrictMath.log(value) / StrictMath.log(base));
  }

  @SqlFunction(
      name = "log2",
      summary = "The logarithm to base 2; NULL unless the number is positive.",
      example = "log2(8)",
      result = "3.0")
  @Sql("double")
  public static @Nullable Value log2(double value, @Scratch Value out) {
    return value <= 0 ? null : out.setDouble(StrictMath.log(value) / LOG_2);
  }

  @SqlFunction(
      name = "log10",
      summary = "The logarithm to base 10; NULL unless the number is positive.",
      example = "log10(1000)",
      result = "3.0")
  @Sql("double")
  public static @Nullable Value log10(double value, @Scratch Value out) {
    return value <= 0 ? null : out.setDouble(StrictMath.log10(value));
  }

  @SqlFunction(
      name = "log1p",
      summary = "ln(1 + x), exact even near zero; NULL unless x is above -1.",
      example = "log1p(1e-20)",
      result = "1.0E-20")
  @Sql("double")
  public static @Nullable Value log1p(double value, @Scratch Value out) {
    return value <= -1 ? null : out.setDouble(StrictMath.log1p(value));
  }

  @SqlFunction(
      name = "factorial",
      summary = "The factorial of 0 to 20; NULL for any other number.",
      example = "factorial(5)",
      result = "120")
  @Sql("bigint")
  public static @Nullable Value factorial(int number, @Scratch Value out) {
    if (number < 0 || number > LARGEST_FACTORIAL) {
      return null;
    }
    long product = 1;
    for (int factor = 2; factor <= number; factor++) {
      product *= factor;
    }
    return out.setLong(product);
  }

  @SqlFunction(
      name = "width_bucket",
      summary =
          "Which of n equal buckets between two bounds holds the value, from 1; 0 or n + 1 outside them.",
      example = "width_bucket(35, 0, 100, 10)",
      result = "4")
  @Sql("bigint")
  public static @Nullable Value widthBucket(
      double value, double from, double to, long buckets, @Scratch Value out) {
    if (buckets <= 0
        || buckets == Long.MAX_VALUE
        || Double.isNaN(value)
        || from == to
        || !Double.isFinite(from)
        || !Double.isFinite(to)) {
      return null;
    }
    if (from < to ? value < from : value > from) {
      return out.setLong(0);
    }
    if (from < to ? value >= to : value <= to) {
      return out.setLong(buckets + 1);
    }
    return out.setLong((long) ((double) buckets * (value - from) / (to - from)) + 1);
  }

  @SqlFunction(name = "width_bucket")
  @Sql("bigint")
  public static @Nullable Value widthBucketOfMonths(
      @Sql("year_month") long value,
      @Sql("year_month") long from,
      @Sql("year_month") long to,
      long buckets,
      @Scratch Value out) {
    return widthBucket((double) value, (double) from, (double) to, buckets, out);
  }

  @SqlFunction(name = "width_bucket")
  @Sql("bigint")
  public static @Nullable Value widthBucketOfMicros(
      @Sql("day_time") long value,
      @Sql("day_time") long from,
      @Sql("day_time") long to,
      long buckets,
      @Scratch Value out) {
    return widthBucket((double) value, (double) from, (double) to, buckets, out);
  }
}
