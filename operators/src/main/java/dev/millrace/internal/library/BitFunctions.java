package dev.millrace.internal.library;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.Integrals;
import dev.millrace.internal.types.TypeCoercion;
import java.util.List;

/** Integers as bits, in two's complement. */
public final class BitFunctions {
  private BitFunctions() {}

  @SqlFunction(
      name = "&",
      summary = "The bits that are set in both integers.",
      example = "6 & 3",
      result = "2")
  public static Expr and(Expressions sql, Expr left, Expr right) {
    return combine(sql, "&", "both", left, right);
  }

  @SqlFunction(
      name = "|",
      summary = "The bits that are set in either integer.",
      example = "6 | 3",
      result = "7")
  public static Expr or(Expressions sql, Expr left, Expr right) {
    return combine(sql, "|", "either", left, right);
  }

  @SqlFunction(
      name = "^",
      summary = "The bits that are set in just one of two integers.",
      example = "6 ^ 3",
      result = "5")
  public static Expr xor(Expressions sql, Expr left, Expr right) {
    return combine(sql, "^", "justOne", left, right);
  }

  public static Value both(long left, long right, @Scratch Value out) {
    return out.setLong(left & right);
  }

  public static Value either(long left, long right, @Scratch Value out) {
    return out.setLong(left | right);
  }

  public static Value justOne(long left, long right, @Scratch Value out) {
    return out.setLong(left ^ right);
  }

  @SqlFunction(
      name = "~",
      summary = "The integer with every bit flipped.",
      example = "~5",
      result = "-6")
  @Sql("#0")
  public static Value not(@Sql("integral") long value, @Scratch Value out) {
    return out.setLong(~value);
  }

  @SqlFunction(
      name = "shiftleft",
      aliases = "<<",
      summary = "Shifts bits to the left, by a distance taken modulo 32 or, for a BIGINT, 64.",
      example = "shiftleft(3, 2)",
      result = "12")
  public static Expr shiftLeft(Expressions sql, Expr value, @Sql("int") Expr distance) {
    return shift(sql, "shiftleft", "left", value, distance);
  }

  @SqlFunction(
      name = "shiftright",
      aliases = ">>",
      summary = "Shifts bits to the right, keeping the sign.",
      example = "shiftright(-12, 2)",
      result = "-3")
  public static Expr shiftRight(Expressions sql, Expr value, @Sql("int") Expr distance) {
    return shift(sql, "shiftright", "right", value, distance);
  }

  @SqlFunction(
      name = "shiftrightunsigned",
      aliases = ">>>",
      summary = "Shifts bits to the right, filling with zeros.",
      example = "shiftrightunsigned(-1, 28)",
      result = "15")
  public static Expr shiftRightUnsigned(Expressions sql, Expr value, @Sql("int") Expr distance) {
    return shift(sql, "shiftrightunsigned", "rightUnsigned", value, distance);
  }

  public static int left(int value, int distance) {
    return value << distance;
  }

  public static long left(long value, int distance) {
    return value << distance;
  }

  public static int right(int value, int distance) {
    return value >> distance;
  }

  public static long right(long value, int distance) {
    return value >> distance;
  }

  public static int rightUnsigned(int value, int distance) {
    return value >>> distance;
  }

  public static long rightUnsigned(long value, int distance) {
    return value >>> distance;
  }

  @SqlFunction(
      name = "bit_count",
      summary = "How many of the 64 bits of an integer are set.",
      example = "bit_count(7)",
      result = "3")
  public static Expr bitCount(Expressions sql, Expr value) {
    Expr bits =
        sql.coerce(
            "bit_count",
            0,
            value.type() == AtomicType.BOOLEAN ? sql.cast(value, AtomicType.INT) : value,
            "integral");
    return sql.invoke("bit_count", Long.class, "bitCount", AtomicType.INT, bits);
  }

  @SqlFunction(
      name = "bit_get",
      aliases = "getbit",
      summary = "The bit at a position, counted from 0 at the right.",
      example = "bit_get(4, 2)",
      result = "1")
  @Sql("tinyint")
  public static int bitGet(@Sql("integral") long value, int position, CallSite site) {
    int width = Long.bitCount(Integrals.max(site.argumentType(0))) + 1;
    if (position < 0 || position >= width) {
      throw new MillraceException(
          "INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE",
          "There is no bit %d in a %s. Use a position from 0 to %d."
              .formatted(position, site.argumentType(0).sql(), width - 1));
    }
    return (int) (value >> position) & 1;
  }

  private static Expr combine(
      Expressions sql, String operator, String method, Expr left, Expr right) {
    DataType type =
        sql.commonType(List.of(left.type(), right.type()))
            .map(common -> common == AtomicType.VOID ? AtomicType.INT : common)
            .filter(TypeCoercion::isIntegral)
            .orElseThrow(() -> TypeErrors.wrongOperands(operator, left.type(), right.type()));
    return sql.invoke(
        operator, BitFunctions.class, method, type, sql.cast(left, type), sql.cast(right, type));
  }

  private static Expr shift(
      Expressions sql, String function, String method, Expr value, Expr distance) {
    DataType type = value.type() == AtomicType.BIGINT ? AtomicType.BIGINT : AtomicType.INT;
    return sql.invoke(
        function, BitFunctions.class, method, type, sql.coerce(function, 0, value, type), distance);
  }
}
