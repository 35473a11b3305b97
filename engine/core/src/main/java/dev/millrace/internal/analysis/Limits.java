package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;

/**
 * Bounds what a short query can grow into, because every later step walks plans, parsed expressions
 * and types as trees.
 */
final class Limits {
  static final int MAX_STEPS = 1_000;
  static final int MAX_COLUMNS = 10_000;
  static final int MAX_NODES = 1_000_000;

  private final IdentityHashMap<Object, Long> sizes = new IdentityHashMap<>();

  static AnalysisException tooManySteps() {
    return new AnalysisException(
        "NESTING_TOO_DEEP",
        "The query has more than %d steps in a row. Compute several columns in one select."
            .formatted(MAX_STEPS));
  }

  static void checkColumns(int count) {
    if (count > MAX_COLUMNS) {
      throw new AnalysisException(
          "TOO_MANY_COLUMNS",
          "This step has more than %d columns. Select fewer.".formatted(MAX_COLUMNS));
    }
  }

  /** A part that is used twice counts twice, as the operand of a simple CASE does. */
  void checkSize(Expression expression, DataType type) {
    if (size(expression, Expression::children) > MAX_NODES
        || size(type, Limits::members) > MAX_NODES) {
      throw new AnalysisException(
          "EXPRESSION_TOO_LARGE",
          "Written out, this expression or its type has more than %d parts. Compute what it repeats under an alias."
              .formatted(MAX_NODES));
    }
  }

  private <T> long size(T node, Function<T, List<T>> children) {
    Long known = sizes.get(node);
    if (known != null) {
      return known;
    }
    long size = 1;
    for (T child : children.apply(node)) {
      size = Math.min(size + size(child, children), MAX_NODES + 1L);
    }
    sizes.put(node, size);
    return size;
  }

  private static List<DataType> members(DataType type) {
    if (type instanceof StructType struct) {
      return struct.types();
    }
    if (type instanceof MapType map) {
      return List.of(map.key(), map.value());
    }
    return type instanceof ArrayType array ? List.of(array.element()) : List.of();
  }
}
