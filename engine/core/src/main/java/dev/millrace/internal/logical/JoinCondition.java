package dev.millrace.internal.logical;

import dev.millrace.internal.expr.Call;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.IsNull;
import dev.millrace.internal.expr.ShortCircuit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The condition of a join, sorted by how each of its parts can be tested.
 *
 * @param leftOnly parts that need only the left row
 * @param rightOnly parts that need only the right row, as expressions of that row
 * @param rest parts that need the left columns followed by the right ones
 */
public record JoinCondition(
    List<Key> keys, List<Expr> leftOnly, List<Expr> rightOnly, List<Expr> rest) {
  /**
   * Two values of one type that must be equal, each an expression of its own side.
   *
   * @param nullSafe whether NULL equals NULL
   */
  public record Key(Expr left, Expr right, boolean nullSafe) {}

  /** The condition is over the left columns followed by the right ones. */
  public static JoinCondition of(Expr condition, int leftWidth) {
    JoinCondition sorted =
        new JoinCondition(
            new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (Expr part : conjuncts(condition)) {
      Optional<Key> key = key(part, leftWidth);
      if (key.isPresent()) {
        sorted.keys.add(key.get());
      } else if (isLeft(part, leftWidth)) {
        sorted.leftOnly.add(part);
      } else if (isRight(part, leftWidth)) {
        sorted.rightOnly.add(Columns.shift(part, -leftWidth));
      } else {
        sorted.rest.add(part);
      }
    }
    return sorted;
  }

  static List<Expr> conjuncts(Expr condition) {
    return condition instanceof ShortCircuit both && both.kind() == ShortCircuit.Kind.AND
        ? both.children().stream().flatMap(side -> conjuncts(side).stream()).toList()
        : List.of(condition);
  }

  private static Optional<Key> key(Expr part, int leftWidth) {
    boolean nullSafe = isNullSafeEquality(part);
    if (!((nullSafe ? part.children().get(0) : part) instanceof Call equality)
        || !equality.name().equals("=")
        || isLeft(part, leftWidth)
        || isRight(part, leftWidth)) {
      return Optional.empty();
    }
    int leftAt = isLeft(equality.arguments().get(0), leftWidth) ? 0 : 1;
    Expr left = equality.arguments().get(leftAt);
    Expr right = equality.arguments().get(1 - leftAt);
    return isLeft(left, leftWidth) && isRight(right, leftWidth)
        ? Optional.of(new Key(left, Columns.shift(right, -leftWidth), nullSafe))
        : Optional.empty();
  }

  /** Knows {@code a <=> b} by what it is rewritten to. */
  private static boolean isNullSafeEquality(Expr part) {
    return part instanceof ShortCircuit either
        && either.kind() == ShortCircuit.Kind.COALESCE
        && either.left() instanceof Call equality
        && equality.name().equals("=")
        && either
            .right()
            .equals(
                ShortCircuit.of(
                    ShortCircuit.Kind.AND,
                    equality.arguments().stream().<Expr>map(IsNull::new).toList()));
  }

  private static boolean isLeft(Expr value, int leftWidth) {
    return Columns.readBy(List.of(value)).stream().allMatch(column -> column < leftWidth);
  }

  private static boolean isRight(Expr value, int leftWidth) {
    return Columns.readBy(List.of(value)).stream().allMatch(column -> column >= leftWidth);
  }
}
