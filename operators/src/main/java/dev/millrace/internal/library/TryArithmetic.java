package dev.millrace.internal.library;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.arithmetic.Arithmetic;
import dev.millrace.internal.arithmetic.Operation;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Lazy;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.TypeCoercion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Arithmetic that gives NULL where the operator would fail. */
public final class TryArithmetic {
  private TryArithmetic() {}

  @SqlFunction(
      name = "try_add",
      summary = "As +, but NULL on overflow.",
      example = "try_add(2147483647, 1)",
      result = "NULL")
  public static Expr tryAdd(Expressions sql, Expr left, Expr right) {
    return attempt(sql, "try_add", Operation.ADD, left, right);
  }

  @SqlFunction(
      name = "try_subtract",
      summary = "As -, but NULL on overflow.",
      example = "try_subtract(-2147483648, 1)",
      result = "NULL")
  public static Expr trySubtract(Expressions sql, Expr left, Expr right) {
    return attempt(sql, "try_subtract", Operation.SUBTRACT, left, right);
  }

  @SqlFunction(
      name = "try_multiply",
      summary = "As *, but NULL on overflow.",
      example = "try_multiply(100000, 100000)",
      result = "NULL")
  public static Expr tryMultiply(Expressions sql, Expr left, Expr right) {
    return attempt(sql, "try_multiply", Operation.MULTIPLY, left, right);
  }

  @SqlFunction(
      name = "try_divide",
      summary = "As /, but NULL for a divisor of zero and on overflow.",
      example = "try_divide(1, 0)",
      result = "NULL")
  public static Expr tryDivide(Expressions sql, Expr left, Expr right) {
    return unlessZero(sql, right, attempt(sql, "try_divide", Operation.DIVIDE, left, right));
  }

  @SqlFunction(
      name = "try_mod",
      summary = "As %, but NULL for a divisor of zero.",
      example = "try_mod(1, 0)",
      result = "NULL")
  public static Expr tryMod(Expressions sql, Expr left, Expr right) {
    return unlessZero(sql, right, attempt(sql, "try_mod", Operation.REMAINDER, left, right));
  }

  public static @Nullable Value orNull(Lazy result) {
    try {
      return result.get();
    } catch (MillraceException e) {
      return null;
    }
  }

  /** Taking the operands evaluates them first, so that their own errors are not caught. */
  public static @Nullable Value orNull(Value left, Value right, Lazy result) {
    return orNull(result);
  }

  /** As in Spark, an error inside an operand is caught too, unless both are numbers. */
  private static Expr attempt(
      Expressions sql, String name, Operation operation, Expr left, Expr right) {
    Expr result = Arithmetic.binary(sql, operation, left, right);
    return sql.invoke(
        name,
        TryArithmetic.class,
        "orNull",
        result.type(),
        TypeCoercion.isNumeric(left.type()) && TypeCoercion.isNumeric(right.type())
            ? List.of(left, right, result)
            : List.of(result));
  }

  /** A zero divisor is ordinary data here, so it must not cost an exception. */
  private static Expr unlessZero(Expressions sql, Expr divisor, Expr result) {
    if (!TypeCoercion.isNumeric(divisor.type()) || !TypeCoercion.isNumeric(result.type())) {
      return result;
    }
    Expr isZero = sql.call("=", sql.call("sign", divisor), Literal.of(0.0, AtomicType.DOUBLE));
    return sql.call("if", isZero, Literal.of(null, result.type()), result);
  }
}
