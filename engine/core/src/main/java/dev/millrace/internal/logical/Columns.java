package dev.millrace.internal.logical;

import static java.util.stream.Collectors.toSet;

import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.types.StructType;
import dev.millrace.internal.window.WindowFunctions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sets of column positions. */
public final class Columns {
  private Columns() {}

  public static Set<Integer> all(StructType schema) {
    return IntStream.range(0, schema.size()).boxed().collect(toSet());
  }

  /** The columns that the expressions read, in a set that the caller may change. */
  public static Set<Integer> readBy(List<Expr> expressions) {
    Set<Integer> columns = new HashSet<>();
    for (Expr expression : expressions) {
      expression.walk(
          node -> {
            if (node instanceof ColumnRef column) {
              columns.add(column.index());
            }
          });
    }
    return columns;
  }

  /** The positions of the values that are one of the event-time columns, or its window_time. */
  public static Set<Integer> eventTimesAmong(List<Expr> values, Set<Integer> times) {
    return IntStream.range(0, values.size())
        .filter(
            i ->
                WindowFunctions.withoutWindowTime(values.get(i)) instanceof ColumnRef column
                    && times.contains(column.index()))
        .boxed()
        .collect(toSet());
  }

  public static Set<Integer> union(Set<Integer> some, Set<Integer> others) {
    return Stream.concat(some.stream(), others.stream()).collect(toSet());
  }

  /** Those from {@code start} up to {@code end}, counted from {@code start}. */
  public static Set<Integer> slice(Set<Integer> columns, int start, int end) {
    return columns.stream()
        .filter(column -> start <= column && column < end)
        .map(column -> column - start)
        .collect(toSet());
  }

  /** The expression over a relation whose columns are {@code by} positions further right. */
  public static Expr shift(Expr expression, int by) {
    return expression.rewrite(
        node ->
            node instanceof ColumnRef column
                ? new ColumnRef(column.index() + by, column.type())
                : node);
  }
}
