package dev.millrace.internal.library;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.IsNull;
import dev.millrace.internal.expr.ShortCircuit;
import dev.millrace.internal.expr.ShortCircuit.Kind;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import java.util.List;

/** Three-valued logic, tests for NULL, and choices between values. */
public final class Logic {
  private Logic() {}

  @SqlFunction(
      name = "and",
      summary = "False if either side is false, else NULL if either is NULL.",
      example = "NULL AND false",
      result = "false")
  public static Expr and(Expressions sql, Expr left, Expr right) {
    return connect(sql, Kind.AND, left, right);
  }

  @SqlFunction(
      name = "or",
      summary = "True if either side is true, else NULL if either is NULL.",
      example = "NULL OR true",
      result = "true")
  public static Expr or(Expressions sql, Expr left, Expr right) {
    return connect(sql, Kind.OR, left, right);
  }

  @SqlFunction(
      name = "not",
      aliases = "!",
      summary = "The opposite of a condition.",
      example = "NOT true",
      result = "false")
  public static boolean not(boolean value) {
    return !value;
  }

  @SqlFunction(
      name = "isnull",
      summary = "Whether the value is NULL.",
      example = "isnull(NULL)",
      result = "true")
  public static Expr isNull(Expr value) {
    return new IsNull(value);
  }

  @SqlFunction(
      name = "isnotnull",
      summary = "Whether the value is not NULL.",
      example = "isnotnull(1)",
      result = "true")
  public static Expr isNotNull(Expressions sql, Expr value) {
    return sql.call("not", new IsNull(value));
  }

  @SqlFunction(
      name = "if",
      summary = "The second argument if the first is true, else the third.",
      example = "if(1 < 2, 'a', 'b')",
      result = "a")
  public static Expr choose(Expressions sql, Expr condition, Expr then, Expr otherwise) {
    if (condition.type() != AtomicType.BOOLEAN && condition.type() != AtomicType.VOID) {
      throw TypeErrors.unexpectedInput("if", 0, "BOOLEAN", condition);
    }
    List<Expr> values = sql.unify("if", List.of(then, otherwise));
    return sql.caseWhen(
        List.of(sql.cast(condition, AtomicType.BOOLEAN)), List.of(values.get(0)), values.get(1));
  }

  @SqlFunction(
      name = "coalesce",
      summary = "The first argument that is not NULL. Later ones are not evaluated.",
      example = "coalesce(NULL, 1, 2)",
      result = "1")
  public static Expr coalesce(Expressions sql, @Sql(atLeast = 1) List<Expr> values) {
    return ShortCircuit.of(Kind.COALESCE, sql.unify("coalesce", values));
  }

  private static Expr connect(Expressions sql, Kind kind, Expr left, Expr right) {
    DataType common = sql.commonType(List.of(left.type(), right.type())).orElse(null);
    if (common != AtomicType.BOOLEAN && common != AtomicType.VOID) {
      throw TypeErrors.wrongOperands(kind.name(), left.type(), right.type());
    }
    return new ShortCircuit(
        kind, sql.cast(left, AtomicType.BOOLEAN), sql.cast(right, AtomicType.BOOLEAN));
  }
}
