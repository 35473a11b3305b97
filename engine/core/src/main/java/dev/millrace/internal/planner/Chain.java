package dev.millrace.internal.planner;

import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.json.JsonPruning;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.List;

/** Neighbouring filters and projections, gathered into one {@link Program}. It is immutable. */
final class Chain {
  private final StructType input;
  private final List<Expr> definitions;
  private final List<Expr> filters;
  private final List<Expr> columns;

  private Chain(StructType input, List<Expr> definitions, List<Expr> filters, List<Expr> columns) {
    this.input = input;
    this.definitions = definitions;
    this.filters = filters;
    this.columns = columns;
  }

  static Chain over(StructType input) {
    return new Chain(input, List.of(), List.of(), ColumnRef.allOf(input));
  }

  /** Each computed column becomes a definition, so that nested selects never copy expressions. */
  Chain project(List<Expr> expressions) {
    List<Expr> defined = new ArrayList<>(definitions);
    List<Expr> projected = new ArrayList<>();
    for (Expr expression : expressions) {
      Expr value = overInput(expression);
      if (value instanceof ColumnRef || value instanceof Literal) {
        projected.add(value);
      } else {
        projected.add(new ColumnRef(input.size() + defined.size(), value.type()));
        defined.add(value);
      }
    }
    return new Chain(input, defined, filters, projected);
  }

  Chain filter(Expr condition) {
    List<Expr> all = new ArrayList<>(filters);
    all.add(overInput(condition));
    return new Chain(input, definitions, all, columns);
  }

  boolean isIdentity() {
    return filters.isEmpty() && columns.equals(ColumnRef.allOf(input));
  }

  Program program() {
    return JsonPruning.prune(new Program(input, definitions, filters, columns));
  }

  private Expr overInput(Expr expression) {
    return expression.rewrite(
        node -> node instanceof ColumnRef column ? columns.get(column.index()) : node);
  }
}
