package dev.millrace.internal.library;

import static dev.millrace.internal.types.AtomicType.BOOLEAN;
import static dev.millrace.internal.types.AtomicType.INT;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.collection.ArrayLimit;
import dev.millrace.internal.collection.ArraySorter;
import dev.millrace.internal.collection.CollectionTypes;
import dev.millrace.internal.collection.LambdaSorter;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Lambda;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Default;
import dev.millrace.internal.function.ElementOrdering;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.DataType;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Functions that add, drop or reorder the elements of one array. */
public final class ArrayEditing {
  private ArrayEditing() {}

  @SqlFunction(
      name = "array_append",
      summary = "The array with a value at its end.",
      example = "array_append(array(1), 2)",
      result = "[1, 2]")
  public static Expr append(Expressions sql, Expr array, Expr value) {
    return inserting(sql, "array_append", array, Literal.of(-1, INT), value);
  }

  @SqlFunction(
      name = "array_prepend",
      summary = "The array with a value at its start.",
      example = "array_prepend(array(1), 2)",
      result = "[2, 1]")
  public static Expr prepend(Expressions sql, Expr array, Expr value) {
    return inserting(sql, "array_prepend", array, Literal.of(1, INT), value);
  }

  @SqlFunction(
      name = "array_insert",
      summary =
          "The array with a value at a position, counted from 1 or back from -1. A gap is filled with NULL.",
      example = "array_insert(array(1, 2), 4, 9)",
      result = "[1, 2, null, 9]")
  public static Expr insert(Expressions sql, Expr array, Expr position, Expr value) {
    return inserting(
        sql, "array_insert", array, CollectionTypes.index(sql, "array_insert", 1, position), value);
  }

  public static Row insert(Row array, int position, @Nullable Value value, @Scratch RowWriter out) {
    if (position == 0) {
      throw ArrayLookups.indexOfZero("array_insert");
    }
    int length =
        Math.max(
            array.size() + 1,
            ArrayLimit.check("array_insert", "FUNCTION", Math.abs((long) position)));
    int target = position > 0 ? position - 1 : length + position;
    int first = position > 0 ? 0 : length - array.size() - 1;
    out.start(length);
    for (int i = 0; i < array.size(); i++) {
      out.copy(first + i < target ? first + i : first + i + 1, array, i);
    }
    return out.set(target, value).finish();
  }

  private static Expr inserting(
      Expressions sql, String function, Expr array, Expr position, Expr value) {
    CollectionTypes.element(function, 0, array);
    List<Expr> cast = CollectionTypes.withMember(sql, function, array, value);
    return sql.invoke(
        function,
        ArrayEditing.class,
        "insert",
        cast.get(0).type(),
        cast.get(0),
        position,
        cast.get(1));
  }

  @SqlFunction(
      name = "array_remove",
      summary = "The array without the elements that equal a value.",
      example = "array_remove(array(1, 2, 1), 1)",
      result = "[2]")
  public static Expr remove(Expressions sql, Expr array, Expr value) {
    CollectionTypes.element("array_remove", 0, array);
    List<Expr> cast = CollectionTypes.withMember(sql, "array_remove", array, value);
    return sql.invoke("array_remove", ArrayEditing.class, "remove", cast.get(0).type(), cast);
  }

  public static Row remove(
      Row array,
      Value value,
      @Scratch ElementOrdering ordering,
      @Scratch Value element,
      @Scratch RowWriter out) {
    out.start(0);
    for (int i = 0; i < array.size(); i++) {
      if (!ordering.equal(array.get(i, element), value)) {
        out.copy(out.add(), array, i);
      }
    }
    return out.finish();
  }

  @SqlFunction(
      name = "array_compact",
      summary = "The array without its NULLs.",
      example = "array_compact(array(1, NULL, 2))",
      result = "[1, 2]")
  @Sql("#0")
  public static Row compact(@Sql("array<T>") Row array, @Scratch RowWriter out) {
    out.start(0);
    for (int i = 0; i < array.size(); i++) {
      if (!array.isNull(i)) {
        out.copy(out.add(), array, i);
      }
    }
    return out.finish();
  }

  @SqlFunction(
      name = "slice",
      summary = "Up to a number of elements from a position, counted from 1 or back from -1.",
      example = "slice(array(1, 2, 3, 4), 2, 2)",
      result = "[2, 3]")
  @Sql("#0")
  public static Row slice(
      @Sql("array<T>") Row array, int start, int length, @Scratch RowWriter out) {
    if (start == 0) {
      throw new MillraceException(
          "INVALID_PARAMETER_VALUE.START",
          "The start of `slice` cannot be 0. The first element is 1, and the last is -1.");
    }
    if (length < 0) {
      throw new MillraceException(
          "INVALID_PARAMETER_VALUE.LENGTH",
          "The length of `slice` must be 0 or more, but it is %d.".formatted(length));
    }
    int from = start > 0 ? start - 1 : array.size() + start;
    out.start(from < 0 || from >= array.size() ? 0 : Math.min(length, array.size() - from));
    for (int i = 0; i < out.size(); i++) {
      out.copy(i, array, from + i);
    }
    return out.finish();
  }

  @SqlFunction(
      name = "reverse",
      summary = "The elements of an array from last to first.",
      example = "reverse(array(1, 2, 3))",
      result = "[3, 2, 1]")
  @Sql("#0")
  public static Row reverse(@Sql("array<T>") Row array, @Scratch RowWriter out) {
    out.start(array.size());
    for (int i = 0; i < array.size(); i++) {
      out.copy(i, array, array.size() - 1 - i);
    }
    return out.finish();
  }

  @SqlFunction(
      name = "shuffle",
      deterministic = false,
      summary =
          "The elements of an array in a random order. A seed repeats the orders, but not Spark's.",
      example = "sort_array(shuffle(array(1, 2, 3)))",
      result = "[1, 2, 3]")
  @Sql("#0")
  public static Row shuffle(
      @Sql("array<T>") Row array,
      @Sql(value = "bigint", constant = true) @Default("NULL") @Nullable Value seed,
      @Scratch Dice dice,
      @Scratch RowWriter out) {
    out.start(0).addAll(array);
    for (int i = array.size() - 1; i > 0; i--) {
      out.swap(i, dice.random.nextInt(i + 1));
    }
    return out.finish();
  }

  /** Scratch that draws numbers from the seed of {@code shuffle}, if it has one. */
  public static final class Dice {
    private final SplittableRandom random;

    public Dice(CallSite site) {
      random =
          site.constant(1) instanceof Long seed
              ? new SplittableRandom(seed)
              : new SplittableRandom();
    }
  }

  @SqlFunction(
      name = "sort_array",
      summary =
          "The array in ascending order with NULLs first or, given false, in descending order with NULLs last.",
      example = "sort_array(array(2, NULL, 1))",
      result = "[null, 1, 2]")
  public static Expr sort(
      Expressions sql, @Sql("array<T>") Expr array, @Sql(constant = true) Expr ascending) {
    return sql.invoke(
        "sort_array",
        ArrayEditing.class,
        "sort",
        array.type(),
        array,
        CollectionTypes.exactly("sort_array", 1, ascending, BOOLEAN));
  }

  @SqlFunction(name = "sort_array")
  public static Expr sort(Expressions sql, @Sql("array<T>") Expr array) {
    return sort(sql, array, Literal.of(true, BOOLEAN));
  }

  public static Row sort(Row array, boolean ascending, @Scratch ArraySorter sorter) {
    return sorter.sort(
        array, ascending ? ArraySorter.Order.ASCENDING : ArraySorter.Order.DESCENDING);
  }

  @SqlFunction(
      name = "array_sort",
      summary =
          "The array in ascending order with NULLs last, or in the order of a comparator that gives a negative INT, 0 or a positive INT.",
      example = "array_sort(array(1, 3, 2), (a, b) -> b - a)",
      result = "[3, 2, 1]")
  @Sql("#0")
  public static Row sortNullsLast(@Sql("array<T>") Row array, @Scratch ArraySorter sorter) {
    return sorter.sort(array, ArraySorter.Order.ASCENDING_NULLS_LAST);
  }

  @SqlFunction(name = "array_sort", resultType = "sortedType")
  public static Row sortBy(
      @Sql("array<T>") Row array,
      @Sql("(T, T) -> R") Lambda comparator,
      @Scratch LambdaSorter sorter) {
    return sorter.sort(array, comparator);
  }

  public static DataType sortedType(CallSite site) {
    if (site.argumentType(1) != INT) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.UNEXPECTED_RETURN_TYPE",
          "The comparator of `array_sort` must give an INT, but it gives %s. Use CASE to give -1, 0 or 1."
              .formatted(site.argumentType(1).sql()));
    }
    return site.argumentType(0);
  }
}
