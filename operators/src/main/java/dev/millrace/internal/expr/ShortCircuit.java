package dev.millrace.internal.expr;

import dev.millrace.internal.types.DataType;
import java.util.List;

/**
 * An operator on two values of one type that evaluates the right only if the left does not decide.
 */
public record ShortCircuit(Kind kind, Expr left, Expr right) implements Expr {
  /** The operators. */
  public enum Kind {
    AND,
    OR,
    COALESCE
  }

  /** Joins one or more operands, in order, in a tree that stays shallow however many there are. */
  public static Expr of(Kind kind, List<Expr> operands) {
    int half = operands.size() / 2;
    return half == 0
        ? operands.get(0)
        : new ShortCircuit(
            kind,
            of(kind, operands.subList(0, half)),
            of(kind, operands.subList(half, operands.size())));
  }

  @Override
  public DataType type() {
    return right.type();
  }

  @Override
  public List<Expr> children() {
    return List.of(left, right);
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return new ShortCircuit(kind, children.get(0), children.get(1));
  }

  @Override
  public String toString() {
    return kind == Kind.COALESCE
        ? "coalesce(" + left + ", " + right + ")"
        : "(" + left + " " + kind + " " + right + ")";
  }
}
