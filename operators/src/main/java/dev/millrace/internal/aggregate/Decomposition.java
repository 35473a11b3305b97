package dev.millrace.internal.aggregate;

import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.types.DataType;
import java.util.List;
import java.util.function.Function;

/**
 * An aggregate as the parts that it stores and the expression that reads them.
 *
 * @param result takes an expression for each part
 */
public record Decomposition(List<Part> parts, Function<List<Expr>, Expr> result) {
  /** An aggregate whose result is its only part. */
  static Decomposition of(Part part) {
    return new Decomposition(List.of(part), parts -> parts.get(0));
  }

  DataType type() {
    return result
        .apply(parts.stream().<Expr>map(part -> new ColumnRef(0, part.ofOneRow().type())).toList())
        .type();
  }
}
