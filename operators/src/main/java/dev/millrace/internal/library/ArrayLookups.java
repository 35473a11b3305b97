package dev.millrace.internal.library;

import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.BOOLEAN;
import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.VOID;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.collection.CollectionTypes;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.ElementOrdering;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Extraction;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.Ordering;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.MapType;
import org.jspecify.annotations.Nullable;

/** Functions that measure an array, or find an element of it. */
public final class ArrayLookups {
  private ArrayLookups() {}

  @SqlFunction(
      name = "size",
      aliases = "cardinality",
      summary = "The number of elements of an array, or of entries of a map; NULL for NULL.",
      example = "size(array(1, NULL))",
      result = "2")
  public static Expr size(Expressions sql, @Sql("array<any>|map<any,any>") Expr container) {
    return container.type() instanceof MapType
        ? sql.invoke("size", ArrayLookups.class, "entryCount", INT, container)
        : sql.call("array_size", container);
  }

  public static int entryCount(Row map) {
    return map.size() / 2;
  }

  @SqlFunction(
      name = "array_size",
      summary = "The number of elements of an array.",
      example = "array_size(array(1, NULL))",
      result = "2")
  public static int arraySize(@Sql("array<T>") Row array) {
    return array.size();
  }

  @SqlFunction(
      name = "element_at",
      summary =
          "The element at a position, counted from 1 or back from -1, which must exist; or the value of a map's key, else NULL.",
      example = "element_at(array('a', 'b'), -1)",
      result = "b")
  public static Expr elementAt(Expressions sql, Expr container, Expr selector) {
    return lookUp(sql, "element_at", "elementAt", container, selector);
  }

  public static @Nullable Value elementAt(Row array, int position, @Scratch Value out) {
    if (Math.abs((long) position) > array.size()) {
      throw new MillraceException(
          "INVALID_ARRAY_INDEX_IN_ELEMENT_AT",
          "The index %d is out of bounds: the array has %d elements. Use try_element_at to get NULL instead."
              .formatted(position, array.size()));
    }
    return tryElementAt(array, position, out);
  }

  @SqlFunction(
      name = "try_element_at",
      summary = "Like element_at, but NULL for a position past either end.",
      example = "try_element_at(array('a', 'b'), 3)",
      result = "NULL")
  public static Expr tryElementAt(Expressions sql, Expr container, Expr selector) {
    return lookUp(sql, "try_element_at", "tryElementAt", container, selector);
  }

  public static @Nullable Value tryElementAt(Row array, int position, @Scratch Value out) {
    if (position == 0) {
      throw indexOfZero("element_at");
    }
    return get(array, position > 0 ? position - 1 : array.size() + position, out);
  }

  private static Expr lookUp(
      Expressions sql, String function, String method, Expr container, Expr selector) {
    if (container.type() instanceof MapType map) {
      return sql.invoke(
          function,
          Extraction.class,
          "valueOfKey",
          map.value(),
          CollectionTypes.withMember(sql, function, container, selector));
    }
    if (container.type() instanceof ArrayType array) {
      return sql.invoke(
          function,
          ArrayLookups.class,
          method,
          array.element(),
          container,
          CollectionTypes.index(sql, function, 1, selector));
    }
    throw TypeErrors.unexpectedInput(function, 0, "ARRAY or MAP", container);
  }

  static MillraceException indexOfZero(String function) {
    return new MillraceException(
        "INVALID_INDEX_OF_ZERO",
        "The index of `%s` cannot be 0. The first element is 1, and the last is -1."
            .formatted(function));
  }

  @SqlFunction(
      name = "get",
      summary = "The element at an index, counted from 0; NULL past either end.",
      example = "get(array('a', 'b'), 1)",
      result = "b")
  @Sql("T")
  public static @Nullable Value get(@Sql("array<T>") Row array, int index, @Scratch Value out) {
    return index < 0 || index >= array.size() ? null : array.get(index, out);
  }

  @SqlFunction(
      name = "array_contains",
      summary = "Whether an element equals the value; NULL if none does and one is NULL.",
      example = "array_contains(array(1, 2), 2)",
      result = "true")
  public static Expr contains(Expressions sql, Expr array, Expr value) {
    if (array.type() != VOID) {
      CollectionTypes.element("array_contains", 0, array);
    }
    return sql.invoke(
        "array_contains",
        ArrayLookups.class,
        "contains",
        BOOLEAN,
        CollectionTypes.withSought(sql, "array_contains", array, value));
  }

  public static @Nullable Value contains(
      Row array, Value value, @Scratch ElementOrdering ordering, @Scratch Value out) {
    boolean found = position(array, value, ordering, out) > 0;
    return !found && array.hasNull() ? null : out.setBoolean(found);
  }

  @SqlFunction(
      name = "array_position",
      summary = "The position, counted from 1, of the first element that equals the value; else 0.",
      example = "array_position(array('a', 'b'), 'b')",
      result = "2")
  public static Expr position(Expressions sql, Expr array, Expr value) {
    CollectionTypes.element("array_position", 0, array);
    return sql.invoke(
        "array_position",
        ArrayLookups.class,
        "position",
        BIGINT,
        CollectionTypes.withMember(sql, "array_position", array, value));
  }

  public static long position(
      Row array, Value value, @Scratch ElementOrdering ordering, @Scratch Value element) {
    for (int i = 0; i < array.size(); i++) {
      if (ordering.equal(array.get(i, element), value)) {
        return i + 1L;
      }
    }
    return 0;
  }

  @SqlFunction(
      name = "array_max",
      summary = "The greatest element that is not NULL.",
      example = "array_max(array(1, NULL, 3))",
      result = "3")
  @Sql("T")
  public static @Nullable Value max(
      @Sql("array<T>") Row array, @Scratch ElementOrdering ordering, @Scratch Value out) {
    return extreme(array, 1, ordering, out);
  }

  @SqlFunction(
      name = "array_min",
      summary = "The least element that is not NULL.",
      example = "array_min(array(1, NULL, 3))",
      result = "1")
  @Sql("T")
  public static @Nullable Value min(
      @Sql("array<T>") Row array, @Scratch ElementOrdering ordering, @Scratch Value out) {
    return extreme(array, -1, ordering, out);
  }

  private static @Nullable Value extreme(Row array, int direction, Ordering ordering, Value out) {
    int best = -1;
    for (int i = 0; i < array.size(); i++) {
      if (!array.isNull(i)
          && (best < 0 || Integer.signum(ordering.compare(array, i, array, best)) == direction)) {
        best = i;
      }
    }
    return get(array, best, out);
  }
}
