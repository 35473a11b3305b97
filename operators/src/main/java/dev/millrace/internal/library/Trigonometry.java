package dev.millrace.internal.library;

import dev.millrace.internal.function.SqlFunction;

/** Circular and hyperbolic functions, by the formulas that give Spark's last digit. */
public final class Trigonometry {
  /** From here on, 1 is lost beside a number's square. */
  private static final double HUGE = 0x1p28;

  private static final double LOG_2 = StrictMath.log(2);

  private Trigonometry() {}

  @SqlFunction(
      name = "pi",
      summary = "The ratio of a circle's circumference to its diameter.",
      example = "pi()",
      result = "3.141592653589793")
  public static double pi() {
    return Math.PI;
  }

  @SqlFunction(
      name = "atan2",
      summary = "The angle in radians of the point (x, y), with y first.",
      example = "atan2(0, -1)",
      result = "3.141592653589793")
  public static double atan2(double y, double x) {
    // Adding zero turns -0.0 into 0.0.
    return Math.atan2(y + 0.0, x + 0.0);
  }

  @SqlFunction(
      name = "sin",
      summary = "The sine of an angle in radians.",
      example = "sin(0)",
      result = "0.0")
  public static double sin(double angle) {
    return Math.sin(angle);
  }

  @SqlFunction(
      name = "cos",
      summary = "The cosine of an angle in radians.",
      example = "cos(0)",
      result = "1.0")
  public static double cos(double angle) {
    return Math.cos(angle);
  }

  @SqlFunction(
      name = "tan",
      summary = "The tangent of an angle in radians.",
      example = "tan(0)",
      result = "0.0")
  public static double tan(double angle) {
    return Math.tan(angle);
  }

  @SqlFunction(
      name = "cot",
      summary = "The cotangent of an angle in radians.",
      example = "cot(0)",
      result = "Infinity")
  public static double cot(double angle) {
    return 1 / Math.tan(angle);
  }

  @SqlFunction(
      name = "sec",
      summary = "The secant of an angle in radians.",
      example = "sec(0)",
      result = "1.0")
  public static double sec(double angle) {
    return 1 / Math.cos(angle);
  }

  @SqlFunction(
      name = "csc",
      summary = "The cosecant of an angle in radians.",
      example = "csc(pi() / 2)",
      result = "1.0")
  public static double csc(double angle) {
    return 1 / Math.sin(angle);
  }

  @SqlFunction(
      name = "asin",
      summary = "The inverse sine, in radians.",
      example = "asin(1)",
      result = "1.5707963267948966")
  public static double asin(double value) {
    return Math.asin(value);
  }

  @SqlFunction(
      name = "acos",
      summary = "The inverse cosine, in radians.",
      example = "acos(1)",
      result = "0.0")
  public static double acos(double value) {
    return Math.acos(value);
  }

  @SqlFunction(
      name = "atan",
      summary = "The inverse tangent, in radians.",
      example = "atan(1)",
      result = "0.7853981633974483")
  public static double atan(double value) {
    return Math.atan(value);
  }

  @SqlFunction(name = "sinh", summary = "The hyperbolic sine.", example = "sinh(0)", result = "0.0")
  public static double sinh(double value) {
    return Math.sinh(value);
  }

  @SqlFunction(
      name = "cosh",
      summary = "The hyperbolic cosine.",
      example = "cosh(0)",
      result = "1.0")
  public static double cosh(double value) {
    return Math.cosh(value);
  }

  @SqlFunction(
      name = "tanh",
      summary = "The hyperbolic tangent.",
      example = "tanh(100)",
      result = "1.0")
  public static double tanh(double value) {
    return Math.tanh(value);
  }

  @SqlFunction(
      name = "asinh",
      summary = "The inverse hyperbolic sine.",
      example = "asinh(0)",
      result = "0.0")
  public static double asinh(double value) {
    double size = Math.abs(value);
    double square = size * size;
    double result;
    if (size > HUGE) {
      result = StrictMath.log(size) + LOG_2;
    } else if (size > 2) {
      result = StrictMath.log(2 * size + 1 / (Math.sqrt(square + 1) + size));
    } else {
      result =
          size < 1 / HUGE ? size : StrictMath.log1p(size + square / (1 + Math.sqrt(1 + square)));
    }
    return Math.copySign(result, value);
  }

  @SqlFunction(
      name = "acosh",
      summary = "The inverse hyperbolic cosine.",
      example = "acosh(1)",
      result = "0.0")
  public static double acosh(double value) {
    if (value >= HUGE) {
      return StrictMath.log(value) + LOG_2;
    }
    if (value > 2) {
      return StrictMath.log(2 * value - 1 / (value + Math.sqrt(value * value - 1)));
    }
    double excess = value - 1;
    return excess < 0
        ? Double.NaN
        : StrictMath.log1p(excess + Math.sqrt(2 * excess + excess * excess));
  }

  @SqlFunction(
      name = "atanh",
      summary = "The inverse hyperbolic tangent.",
      example = "atanh(1)",
      result = "Infinity")
  public static double atanh(double value) {
    return 0.5 * (StrictMath.log1p(value) - StrictMath.log1p(-value));
  }

  @SqlFunction(
      name = "degrees",
      summary = "Radians as degrees.",
      example = "degrees(pi())",
      result = "180.0")
  public static double degrees(double angle) {
    return Math.toDegrees(angle);
  }

  @SqlFunction(
      name = "radians",
      summary = "Degrees as radians.",
      example = "radians(90)",
      result = "1.5707963267948966")
  public static double radians(double angle) {
    return Math.toRadians(angle);
  }
}
