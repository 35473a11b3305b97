package dev.millrace.internal.library;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DecimalType;

/** Casts that are written as a call of the type's name. */
public final class CastFunctions {
  private CastFunctions() {}

  @SqlFunction(
      name = "boolean",
      summary = "Casts to BOOLEAN.",
      example = "boolean('yes')",
      result = "true")
  public static Expr toBoolean(Expressions sql, Expr value) {
    return sql.explicitCast(value, AtomicType.BOOLEAN, false);
  }

  @SqlFunction(
      name = "tinyint",
      summary = "Casts to TINYINT.",
      example = "tinyint('7')",
      result = "7")
  public static Expr toTinyint(Expressions sql, Expr value) {
    return sql.explicitCast(value, AtomicType.TINYINT, false);
  }

  @SqlFunction(
      name = "smallint",
      summary = "Casts to SMALLINT.",
      example = "smallint('7')",
      result = "7")
  public static Expr toSmallint(Expressions sql, Expr value) {
    return sql.explicitCast(value, AtomicType.SMALLINT, false);
  }

  @SqlFunction(name = "int", summary = "Casts to INT.", example = "int(7.9)", result = "7")
  public static Expr toInt(Expressions sql, Expr value) {
    return sql.explicitCast(value, AtomicType.INT, false);
  }

  @SqlFunction(name = "bigint", summary = "Casts to BIGINT.", example = "bigint(7.9)", result = "7")
  public static Expr toBigint(Expressions sql, Expr value) {
    return sql.explicitCast(value, AtomicType.BIGINT, false);
  }

  @SqlFunction(name = "float", summary = "Casts to FLOAT.", example = "float(7)", result = "7.0")
  public static Expr toFloat(Expressions sql, Expr value) {
    return sql.explicitCast(value, AtomicType.FLOAT, false);
  }

  @SqlFunction(name = "double", summary = "Casts to DOUBLE.", example = "double(7)", result = "7.0")
  public static Expr toDouble(Expressions sql, Expr value) {
    return sql.explicitCast(value, AtomicType.DOUBLE, false);
  }

  @SqlFunction(
      name = "decimal",
      summary = "Casts to DECIMAL(10,0).",
      example = "decimal(7.5)",
      result = "8")
  public static Expr toDecimal(Expressions sql, Expr value) {
    return sql.explicitCast(value, new DecimalType(10, 0), false);
  }

  @SqlFunction(
      name = "string",
      summary = "Casts to STRING.",
      example = "string(7.50)",
      result = "7.50")
  public static Expr toString(Expressions sql, Expr value) {
    return sql.explicitCast(value, AtomicType.STRING, false);
  }

  @SqlFunction(name = "binary", summary = "Casts to BINARY.", example = "binary('a')", result = "a")
  public static Expr toBinary(Expressions sql, Expr value) {
    return sql.explicitCast(value, AtomicType.BINARY, false);
  }

  @SqlFunction(
      name = "date",
      summary = "Casts to DATE.",
      example = "date('2025-3-7')",
      result = "2025-03-07")
  public static Expr toDate(Expressions sql, Expr value) {
    return sql.explicitCast(value, AtomicType.DATE, false);
  }

  @SqlFunction(
      name = "timestamp",
      summary = "Casts to TIMESTAMP.",
      example = "timestamp('2025-3-7')",
      result = "2025-03-07 00:00:00")
  public static Expr toTimestamp(Expressions sql, Expr value) {
    return sql.explicitCast(value, AtomicType.TIMESTAMP, false);
  }
}
