package dev.millrace.internal.expr;

import dev.millrace.internal.types.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * An expression whose names and types are settled. Implementations are records, so equal
 * expressions are equal objects; {@code toString} gives SQL-like text.
 */
public interface Expr {
  DataType type();

  List<Expr> children();

  /** The same node over other children of the same types. */
  Expr withChildren(List<Expr> children);

  /** False when this node may give another value for the same children, as a clock does. */
  default boolean deterministic() {
    return true;
  }

  /** Rewrites the tree from its leaves up. */
  default Expr rewrite(UnaryOperator<Expr> rule) {
    List<Expr> children = children();
    if (children.isEmpty()) {
      return rule.apply(this);
    }
    List<Expr> rewritten = new ArrayList<>(children.size());
    for (Expr child : children) {
      rewritten.add(child.rewrite(rule));
    }
    return rule.apply(withChildren(rewritten));
  }

  /** Visits this node and everything below it, parents first. */
  default void walk(Consumer<Expr> visitor) {
    visitor.accept(this);
    for (Expr child : children()) {
      child.walk(visitor);
    }
  }
}
