package dev.millrace.internal.library;

import static dev.millrace.internal.types.AtomicType.BOOLEAN;

import dev.millrace.internal.collection.ArraySets;
import dev.millrace.internal.collection.CollectionTypes;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Arrays as sets, in which NULL equals NULL. */
public final class ArraySetFunctions {
  private ArraySetFunctions() {}

  @SqlFunction(
      name = "array_distinct",
      summary = "The array without repeated elements.",
      example = "array_distinct(array(2, 1, 2))",
      result = "[2, 1]")
  @Sql("#0")
  public static Row distinct(@Sql("array<T>") Row array, @Scratch ArraySets sets) {
    return sets.distinct(array);
  }

  @SqlFunction(
      name = "array_union",
      summary = "The distinct elements of two arrays.",
      example = "array_union(array(1, 2), array(2, 3))",
      result = "[1, 2, 3]")
  public static Expr union(Expressions sql, Expr left, Expr right) {
    return combine(sql, "array_union", "union", left, right);
  }

  public static Row union(Row left, Row right, @Scratch ArraySets sets) {
    return sets.union(left, right);
  }

  @SqlFunction(
      name = "array_intersect",
      summary = "The distinct elements that both arrays have.",
      example = "array_intersect(array(1, 2), array(2, 3))",
      result = "[2]")
  public static Expr intersect(Expressions sql, Expr left, Expr right) {
    return combine(sql, "array_intersect", "intersect", left, right);
  }

  public static Row intersect(Row left, Row right, @Scratch ArraySets sets) {
    return sets.select(left, right, true);
  }

  @SqlFunction(
      name = "array_except",
      summary = "The distinct elements of the first array that the second lacks.",
      example = "array_except(array(1, 2), array(2, 3))",
      result = "[1]")
  public static Expr except(Expressions sql, Expr left, Expr right) {
    return combine(sql, "array_except", "except", left, right);
  }

  public static Row except(Row left, Row right, @Scratch ArraySets sets) {
    return sets.select(left, right, false);
  }

  @SqlFunction(
      name = "arrays_overlap",
      summary =
          "Whether two arrays share an element other than NULL; NULL if they do not, neither is empty and one holds a NULL.",
      example = "arrays_overlap(array(1, 2), array(2, 3))",
      result = "true")
  public static Expr overlap(Expressions sql, Expr left, Expr right) {
    return sql.invoke(
        "arrays_overlap",
        ArraySetFunctions.class,
        "overlap",
        BOOLEAN,
        CollectionTypes.twoArrays(sql, "arrays_overlap", left, right));
  }

  public static @Nullable Value overlap(
      Row left, Row right, @Scratch ArraySets sets, @Scratch Value out) {
    if (left.size() == 0 || right.size() == 0) {
      return out.setBoolean(false);
    }
    boolean shared = sets.overlap(left, right);
    return !shared && (left.hasNull() || right.hasNull()) ? null : out.setBoolean(shared);
  }

  private static Expr combine(
      Expressions sql, String function, String method, Expr left, Expr right) {
    List<Expr> arrays = CollectionTypes.twoArrays(sql, function, left, right);
    return sql.invoke(function, ArraySetFunctions.class, method, arrays.get(0).type(), arrays);
  }
}
