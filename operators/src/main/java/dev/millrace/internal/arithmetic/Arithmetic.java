package dev.millrace.internal.arithmetic;

import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.DOUBLE;
import static dev.millrace.internal.types.AtomicType.FLOAT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.VOID;
import static dev.millrace.internal.types.TypeCoercion.isFloating;
import static dev.millrace.internal.types.TypeCoercion.isIntegral;
import static dev.millrace.internal.types.TypeCoercion.isNumeric;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.TypeCoercion;
import java.math.BigDecimal;
import java.util.List;

/** Casts the operands of an arithmetic operator by Spark's ANSI rules, and picks its method. */
public final class Arithmetic {
  private Arithmetic() {}

  public static Expr binary(Expressions sql, Operation operation, Expr left, Expr right) {
    return new TimeArithmetic(sql, operation)
        .resolve(left, right)
        .orElseGet(() -> numeric(sql, operation, left, right));
  }

  /** The operand of a sign: a number or an interval. */
  public static Expr signed(Expressions sql, String name, Expr value) {
    DataType type = value.type();
    if (type == STRING || type == VOID) {
      return sql.cast(value, DOUBLE);
    }
    if (!isNumeric(type) && !(type instanceof IntervalType)) {
      throw TypeErrors.unexpectedInput(name, 0, "a number or an interval", value);
    }
    return value;
  }

  public static Expr negate(Expressions sql, Expr operand) {
    Expr value = signed(sql, "negative", operand);
    DataType type = value.type();
    if (type instanceof IntervalType) {
      return sql.invoke("negative", IntervalMath.class, "negate", type, value);
    }
    return type instanceof DecimalType
        ? sql.invoke("negative", DecimalMath.class, "negate", type, value)
        : primitive(sql, "negative", "negate", type, value);
  }

  private static Expr numeric(Expressions sql, Operation operation, Expr left, Expr right) {
    DataType common = commonType(operation, left.type(), right.type());
    // Spark divides a bare NULL as a DOUBLE, even by a decimal.
    if (common instanceof DecimalType && !(left.type() == VOID && operation == Operation.DIVIDE)) {
      DecimalType leftType = decimalType(left, common);
      DecimalType rightType = decimalType(right, common);
      return sql.invoke(
          operation.symbol(),
          DecimalMath.class,
          operation.method(),
          operation.resultType(leftType, rightType),
          sql.cast(left, leftType),
          sql.cast(right, rightType));
    }
    DataType type =
        switch (operation) {
          case DIVIDE -> DOUBLE;
          case QUOTIENT -> BIGINT;
          default -> common;
        };
    return primitive(
        sql,
        operation.symbol(),
        operation.method(),
        type,
        operand(sql, left, common, type),
        operand(sql, right, common, type));
  }

  /** A string must be valid for the common type, even if the operator then works in another. */
  private static Expr operand(Expressions sql, Expr value, DataType common, DataType type) {
    return sql.cast(value.type() == STRING ? sql.cast(value, common) : value, type);
  }

  private static DataType commonType(Operation operation, DataType left, DataType right) {
    DataType common =
        TypeCoercion.common(List.of(left, right))
            .orElseThrow(() -> TypeErrors.wrongOperands(operation.symbol(), left, right));
    if (common == VOID) {
      return operation == Operation.QUOTIENT ? BIGINT : DOUBLE;
    }
    if (operation == Operation.QUOTIENT
        && (isIntegral(left) || isIntegral(right))
        && isFloating(common)) {
      throw TypeErrors.wrongOperands(operation.symbol(), left, right);
    }
    if (!isNumeric(common) || (operation == Operation.QUOTIENT && isFloating(common))) {
      // Spark picks the class after it has cast the operands, but the user wrote them before.
      throw new AnalysisException(
          "DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE",
          TypeErrors.wrongOperands(operation.symbol(), left, right).getDetail());
    }
    return common;
  }

  /** An integer literal, unless it is a TINYINT, has only the digits that it is written with. */
  private static DecimalType decimalType(Expr operand, DataType common) {
    DataType type = operand.type();
    if (isIntegral(type)
        && type != AtomicType.TINYINT
        && operand instanceof Literal literal
        && literal.value() instanceof Number number) {
      return new DecimalType(BigDecimal.valueOf(number.longValue()).precision(), 0);
    }
    return TypeCoercion.decimalFor(type == VOID ? common : type);
  }

  private static Expr primitive(
      Expressions sql, String name, String method, DataType type, Expr... operands) {
    if (isFloating(type)) {
      return sql.invoke(
          name, FloatingMath.class, method + (type == FLOAT ? "Float" : "Double"), type, operands);
    }
    if (type == BIGINT) {
      return sql.invoke(name, IntegerMath.class, method + "Long", type, operands);
    }
    return sql.invoke(
        name,
        type == AtomicType.INT ? IntegerMath.class : SmallIntegerMath.class,
        method + "Int",
        type,
        operands);
  }
}
