package dev.millrace.internal.expr;

import dev.millrace.internal.types.StructType;
import java.util.List;

/**
 * A whole chain of filters and projections, which is compiled into one class.
 *
 * <p>Column {@code input.size() + i} is the value of {@code definitions.get(i)}, which may use the
 * definitions before it. A definition is evaluated when it is first needed, and at most once for a
 * row. Filters run in order, and the first that is not true drops the row.
 */
public record Program(
    StructType input, List<Expr> definitions, List<Expr> filters, List<Expr> outputs) {
  public static Program project(StructType input, List<Expr> outputs) {
    return new Program(input, List.of(), List.of(), outputs);
  }
}
