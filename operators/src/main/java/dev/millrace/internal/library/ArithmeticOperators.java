package dev.millrace.internal.library;

import dev.millrace.internal.arithmetic.Arithmetic;
import dev.millrace.internal.arithmetic.Operation;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.SqlFunction;

/** The arithmetic operators. */
public final class ArithmeticOperators {
  private ArithmeticOperators() {}

  @SqlFunction(
      name = "+",
      summary = "Adds numbers or intervals, or moves a date or a timestamp later.",
      example = "DATE '2024-02-28' + 2",
      result = "2024-03-01")
  public static Expr add(Expressions sql, Expr left, Expr right) {
    return Arithmetic.binary(sql, Operation.ADD, left, right);
  }

  @SqlFunction(
      name = "-",
      summary = "Subtracts, or gives the interval between two dates or timestamps.",
      example = "10 - 2.5",
      result = "7.5")
  public static Expr subtract(Expressions sql, Expr left, Expr right) {
    return Arithmetic.binary(sql, Operation.SUBTRACT, left, right);
  }

  @SqlFunction(
      name = "*",
      summary = "Multiplies a number or an interval by a number.",
      example = "1.25 * 4",
      result = "5.00")
  public static Expr multiply(Expressions sql, Expr left, Expr right) {
    return Arithmetic.binary(sql, Operation.MULTIPLY, left, right);
  }

  @SqlFunction(
      name = "/",
      summary = "Divides a number or an interval by a number. Integers give a DOUBLE.",
      example = "7 / 2",
      result = "3.5")
  public static Expr divide(Expressions sql, Expr left, Expr right) {
    return Arithmetic.binary(sql, Operation.DIVIDE, left, right);
  }

  @SqlFunction(
      name = "div",
      summary = "The quotient without its fraction, as a BIGINT.",
      example = "-7 div 2",
      result = "-3")
  public static Expr quotient(Expressions sql, Expr left, Expr right) {
    return Arithmetic.binary(sql, Operation.QUOTIENT, left, right);
  }

  @SqlFunction(
      name = "%",
      aliases = "mod",
      summary = "The remainder, with the sign of the dividend.",
      example = "-7 % 3",
      result = "-1")
  public static Expr remainder(Expressions sql, Expr left, Expr right) {
    return Arithmetic.binary(sql, Operation.REMAINDER, left, right);
  }

  @SqlFunction(
      name = "pmod",
      summary = "The remainder, never negative for a positive divisor.",
      example = "pmod(-7, 3)",
      result = "2")
  public static Expr positiveRemainder(Expressions sql, Expr left, Expr right) {
    return Arithmetic.binary(sql, Operation.POSITIVE_REMAINDER, left, right);
  }

  @SqlFunction(
      name = "negative",
      summary = "A number or an interval with the other sign; also written -x.",
      example = "negative(1.5)",
      result = "-1.5")
  public static Expr negative(Expressions sql, Expr value) {
    return Arithmetic.negate(sql, value);
  }

  @SqlFunction(
      name = "positive",
      summary = "A number or an interval as it is; also written +x.",
      example = "positive('2')",
      result = "2.0")
  public static Expr positive(Expressions sql, Expr value) {
    return Arithmetic.signed(sql, "positive", value);
  }
}
