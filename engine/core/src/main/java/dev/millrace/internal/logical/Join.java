package dev.millrace.internal.logical;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.ShortCircuit;
import dev.millrace.internal.join.JoinType;
import java.util.ArrayList;
import java.util.List;

/** Pairs of rows: the left columns, then the right ones unless the type leaves those out. */
public interface Join extends LogicalPlan {
  LogicalPlan left();

  LogicalPlan right();

  JoinType type();

  /** Over the left columns followed by the right ones. */
  Expr condition();

  static Join of(LogicalPlan left, LogicalPlan right, JoinType type, Expr condition) {
    return TableJoin.of(left, right, type, condition)
        .orElseGet(() -> new StreamJoin(left, right, type, condition));
  }

  /**
   * The rows of a plan that pass a test. A test that compares the sides of an inner join becomes a
   * part of its condition, which is how {@code FROM a, b WHERE a.id = b.id} gets its key.
   */
  static LogicalPlan filter(LogicalPlan plan, Expr test) {
    List<Expr> nodes = new ArrayList<>();
    test.walk(nodes::add);
    if (!(plan instanceof Join join) || !nodes.stream().allMatch(Expr::deterministic)) {
      return new Filter(plan, test);
    }
    if (join instanceof TableJoin lookup) {
      return lookup.filtered(test);
    }
    if (join.type() != JoinType.INNER) {
      return new Filter(plan, test);
    }
    JoinCondition parts = JoinCondition.of(test, join.left().schema().size());
    LogicalPlan left =
        join.left() instanceof Join && !parts.leftOnly().isEmpty()
            ? filter(join.left(), ShortCircuit.of(ShortCircuit.Kind.AND, parts.leftOnly()))
            : join.left();
    if (!parts.keys().isEmpty() || !parts.rest().isEmpty()) {
      return of(
          left,
          join.right(),
          JoinType.INNER,
          ShortCircuit.of(ShortCircuit.Kind.AND, List.of(join.condition(), test)));
    }
    return new Filter(
        join.left() instanceof Join
            ? of(left, join.right(), JoinType.INNER, join.condition())
            : join,
        test);
  }
}
