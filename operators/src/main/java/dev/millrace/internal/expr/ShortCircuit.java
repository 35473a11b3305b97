package dev.millrace.internal.expr;

import dev.millrace.internal.types.DataType;
import java.util.List;

/**
 * An operator on two values of one type that evaluates the right only if the left does not decide.
 */
public final class ShortCircuit extends Composite {
  private final Kind kind;
  private final Expr left;
  private final Expr right;

  public ShortCircuit(Kind kind, Expr left, Expr right) {
    this.kind = kind;
    this.left = left;
    this.right = right;
  }

  public Kind kind() {
    return kind;
  }

  public Expr left() {
    return left;
  }

  public Expr right() {
    return right;
  }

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
  List<Object> attributes() {
    return List.of(kind);
  }

  @Override
  String spell() {
    return kind == Kind.COALESCE
        ? "coalesce(" + left + ", " + right + ")"
        : "(" + left + " " + kind + " " + right + ")";
  }
}
