package dev.millrace.internal.library;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.ArgumentOrdering;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.row.Ordering;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import org.jspecify.annotations.Nullable;

/** Choices among values, stand-ins for NULL and NaN, and errors that a query raises itself. */
public final class Conditionals {
  private static final Expr NULL = Literal.of(null, AtomicType.VOID);
  private static final Expr ZERO = Literal.of(0, AtomicType.INT);

  private Conditionals() {}

  @SqlFunction(
      name = "greatest",
      summary = "The greatest argument that is not NULL.",
      example = "greatest(3, NULL, 7.5)",
      result = "7.5")
  @Sql("T")
  public static @Nullable Value greatest(
      @Sql(value = "T", atLeast = 2) @Nullable Value[] values, @Scratch ArgumentOrdering ordering) {
    return extreme(values, ordering, 1);
  }

  @SqlFunction(
      name = "least",
      summary = "The least argument that is not NULL.",
      example = "least('b', NULL, 'a')",
      result = "a")
  @Sql("T")
  public static @Nullable Value least(
      @Sql(value = "T", atLeast = 2) @Nullable Value[] values, @Scratch ArgumentOrdering ordering) {
    return extreme(values, ordering, -1);
  }

  @SqlFunction(
      name = "nullif",
      summary = "NULL if the arguments are equal, else the first.",
      example = "nullif(5, 0)",
      result = "5")
  public static Expr nullIf(Expressions sql, Expr value, Expr other) {
    return sql.call("if", sql.call("=", value, other), NULL, value);
  }

  @SqlFunction(
      name = "nvl",
      aliases = "ifnull",
      summary = "The first argument or, if that is NULL, the second.",
      example = "nvl(NULL, 'none')",
      result = "none")
  public static Expr nvl(Expressions sql, Expr value, Expr fallback) {
    return sql.call("coalesce", value, fallback);
  }

  @SqlFunction(
      name = "nvl2",
      summary = "The second argument if the first is not NULL, else the third.",
      example = "nvl2(NULL, 'some', 'none')",
      result = "none")
  public static Expr nvl2(Expressions sql, Expr value, Expr present, Expr absent) {
    return sql.call("if", sql.call("isnotnull", value), present, absent);
  }

  @SqlFunction(
      name = "nullifzero",
      summary = "NULL for zero, else the number.",
      example = "nullifzero(0)",
      result = "NULL")
  public static Expr nullIfZero(Expressions sql, Expr value) {
    return nullIf(sql, value, ZERO);
  }

  @SqlFunction(
      name = "zeroifnull",
      summary = "Zero for NULL, else the number.",
      example = "zeroifnull(NULL)",
      result = "0")
  public static Expr zeroIfNull(Expressions sql, Expr value) {
    return nvl(sql, value, ZERO);
  }

  @SqlFunction(
      name = "equal_null",
      summary = "Whether two values are equal or both NULL; the same as <=>.",
      example = "equal_null(NULL, NULL)",
      result = "true")
  public static Expr equalNull(Expressions sql, Expr left, Expr right) {
    return sql.call("<=>", left, right);
  }

  @SqlFunction(
      name = "isnan",
      summary = "Whether the number is NaN; false for NULL.",
      example = "isnan(sqrt(-1))",
      result = "true")
  public static boolean isNan(@Sql("double") @Nullable Value value) {
    return value != null && Double.isNaN(value.getDouble());
  }

  @SqlFunction(
      name = "nanvl",
      summary = "The first number or, if that is NaN, the second.",
      example = "nanvl(sqrt(-1), 0)",
      result = "0.0")
  public static Expr nanvl(Expressions sql, Expr value, Expr fallback) {
    boolean isFloat =
        value.type() == AtomicType.FLOAT
            && (fallback.type() == AtomicType.FLOAT || fallback.type() == AtomicType.VOID);
    DataType type = isFloat ? AtomicType.FLOAT : AtomicType.DOUBLE;
    Expr number = sql.coerce("nanvl", 0, value, type);
    return sql.call(
        "if", sql.call("isnan", number), sql.coerce("nanvl", 1, fallback, type), number);
  }

  @SqlFunction(
      name = "raise_error",
      summary = "Fails the row with the message.",
      example = "if(1 < 2, 'fine', raise_error('out of order'))",
      result = "fine")
  @Sql("void")
  @SuppressWarnings("DoNotCallSuggester") // Throwing is what the function is for.
  public static @Nullable Value raiseError(@Nullable Bytes message) {
    throw new MillraceException("USER_RAISED_EXCEPTION", String.valueOf(message));
  }

  @SqlFunction(
      name = "assert_true",
      summary =
          "NULL if the condition is true; else fails the row, with the message if one is given.",
      example = "assert_true(1 < 2, 'out of order')",
      result = "NULL")
  public static Expr assertTrue(Expressions sql, Expr condition, Expr message) {
    return sql.call("if", condition, NULL, sql.call("raise_error", message));
  }

  @SqlFunction(name = "assert_true")
  public static Expr assertTrue(Expressions sql, Expr condition) {
    return assertTrue(
        sql, condition, Literal.of("The condition of assert_true is not true.", AtomicType.STRING));
  }

  private static @Nullable Value extreme(
      @Nullable Value[] values, Ordering ordering, int direction) {
    Value best = null;
    for (Value value : values) {
      if (value != null
          && (best == null || Integer.signum(ordering.compare(value, best)) == direction)) {
        best = value;
      }
    }
    return best;
  }
}
