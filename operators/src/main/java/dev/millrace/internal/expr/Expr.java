package dev.millrace.internal.expr;

import dev.millrace.internal.types.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * An expression whose names and types are settled. Leaves are records and other nodes are {@link
 * Composite}s, so equal expressions are equal objects; {@code toString} gives SQL-like text.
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

  /** Rewrites the tree from its leaves up. A node that is used twice stays one node. */
  default Expr rewrite(UnaryOperator<Expr> rule) {
    return rewrite(rule, new IdentityHashMap<>());
  }

  private Expr rewrite(UnaryOperator<Expr> rule, IdentityHashMap<Expr, Expr> done) {
    List<Expr> children = children();
    if (children.isEmpty() && deterministic()) {
      return rule.apply(this);
    }
    Expr result = done.get(this);
    if (result == null) {
      List<Expr> rewritten = new ArrayList<>(children.size());
      for (Expr child : children) {
        rewritten.add(child.rewrite(rule, done));
      }
      result = rule.apply(withChildren(rewritten));
      done.put(this, result);
    }
    return result;
  }

  /**
   * Visits this node and everything below it, parents first. A node is visited at each use, but
   * what is below it only once.
   */
  default void walk(Consumer<Expr> visitor) {
    walk(visitor, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  private void walk(Consumer<Expr> visitor, Set<Expr> entered) {
    visitor.accept(this);
    if (entered.add(this)) {
      for (Expr child : children()) {
        child.walk(visitor, entered);
      }
    }
  }
}
