package dev.millrace.internal.library;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.IsNull;
import dev.millrace.internal.expr.ShortCircuit;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.TypeCoercion;
import java.util.List;
import java.util.stream.IntStream;

/** The comparison operators, which cast their operands to one type. */
public final class Comparisons {
  private Comparisons() {}

  @SqlFunction(
      name = "=",
      aliases = "==",
      summary = "Whether two values are equal. NaN equals itself.",
      example = "1 = 1.0",
      result = "true")
  public static Expr equal(Expressions sql, Expr left, Expr right) {
    return compare(sql, "=", "equal", left, right);
  }

  @SqlFunction(
      name = "!=",
      aliases = "<>",
      summary = "Whether two values differ.",
      example = "1 != 2",
      result = "true")
  public static Expr notEqual(Expressions sql, Expr left, Expr right) {
    return sql.call("not", compare(sql, "=", "equal", left, right));
  }

  @SqlFunction(
      name = "<=>",
      summary = "Like =, but two NULLs are equal and the result is never NULL.",
      example = "NULL <=> NULL",
      result = "true")
  public static Expr nullSafeEqual(Expressions sql, Expr left, Expr right) {
    List<Expr> operands = operands(sql, "<=>", left, right);
    return new ShortCircuit(
        ShortCircuit.Kind.COALESCE,
        equal(sql, operands.get(0), operands.get(1)),
        new ShortCircuit(
            ShortCircuit.Kind.AND, new IsNull(operands.get(0)), new IsNull(operands.get(1))));
  }

  @SqlFunction(
      name = "<",
      summary = "Whether the left value is the lesser.",
      example = "'a' < 'b'",
      result = "true")
  public static Expr less(Expressions sql, Expr left, Expr right) {
    return compare(sql, "<", "less", left, right);
  }

  @SqlFunction(
      name = "<=",
      summary = "Whether the left value is the lesser, or they are equal.",
      example = "2 <= 2",
      result = "true")
  public static Expr atMost(Expressions sql, Expr left, Expr right) {
    return compare(sql, "<=", "atMost", left, right);
  }

  @SqlFunction(
      name = ">",
      summary = "Whether the left value is the greater. NaN is the greatest number.",
      example = "1 > 2",
      result = "false")
  public static Expr greater(Expressions sql, Expr left, Expr right) {
    return compare(sql, ">", "greater", left, right);
  }

  @SqlFunction(
      name = ">=",
      summary = "Whether the left value is the greater, or they are equal.",
      example = "2 >= 2",
      result = "true")
  public static Expr atLeast(Expressions sql, Expr left, Expr right) {
    return compare(sql, ">=", "atLeast", left, right);
  }

  @SqlFunction(
      name = "between",
      summary = "Whether a value lies between two bounds, both included.",
      example = "2 BETWEEN 1 AND 2",
      result = "true")
  public static Expr between(Expressions sql, Expr value, Expr lower, Expr upper) {
    return sql.call("and", sql.call(">=", value, lower), sql.call("<=", value, upper));
  }

  /** Whether the types differ at most in the names of fields, which comparisons ignore. */
  static boolean haveSameStructure(DataType left, DataType right) {
    if (left.carrier() != Carrier.ROW || left.getClass() != right.getClass()) {
      return left.equals(right);
    }
    List<DataType> lefts = left.memberTypes();
    List<DataType> rights = right.memberTypes();
    return lefts.size() == rights.size()
        && IntStream.range(0, lefts.size())
            .allMatch(i -> haveSameStructure(lefts.get(i), rights.get(i)));
  }

  private static Expr compare(
      Expressions sql, String operator, String method, Expr left, Expr right) {
    return sql.invoke(
        operator,
        ComparisonKernels.class,
        method,
        AtomicType.BOOLEAN,
        operands(sql, operator, left, right));
  }

  private static List<Expr> operands(Expressions sql, String operator, Expr left, Expr right) {
    if (haveSameStructure(left.type(), right.type())) {
      TypeErrors.requireOrderable(operator, left.type());
      return List.of(left, right);
    }
    List<DataType> types = List.of(left.type(), right.type());
    DataType common =
        (left.type().carrier() == Carrier.ROW
                ? TypeCoercion.commonWithoutStrings(types)
                : TypeCoercion.common(types))
            .orElseThrow(() -> TypeErrors.wrongOperands(operator, left.type(), right.type()));
    TypeErrors.requireOrderable(operator, common);
    return List.of(sql.cast(left, common), sql.cast(right, common));
  }
}
