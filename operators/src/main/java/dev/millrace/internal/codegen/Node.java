package dev.millrace.internal.codegen;

import dev.millrace.internal.expr.Call;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.LambdaFunction;
import dev.millrace.internal.expr.LambdaParameter;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.types.DataType;
import java.util.BitSet;
import java.util.List;

/** One distinct subexpression of a program. */
final class Node {
  final Expr expression;
  final DataType type;
  final List<Node> children;

  /** The depths of the enclosing lambdas whose every application may change the value. */
  final BitSet lambdaDepths = new BitSet();

  private boolean variesByRow;
  private int uses;
  private boolean outlivesUser;

  /** {@code enclosingDepth} is that of the innermost lambda around the node, or -1. */
  Node(Expr expression, List<Node> children, int enclosingDepth) {
    this.expression = expression;
    this.type = expression.type();
    this.children = children;
    variesByRow = expression instanceof ColumnRef || !expression.deterministic();
    // The user's code runs only in a task, which opens and closes it, so it is never folded.
    variesByRow |= expression instanceof Call call && call.kernel().user() != null;
    for (Node child : children) {
      variesByRow |= child.variesByRow;
      lambdaDepths.or(child.lambdaDepths);
    }
    if (expression instanceof LambdaParameter parameter) {
      lambdaDepths.set(parameter.depth());
    } else if (expression instanceof LambdaFunction lambda) {
      lambdaDepths.clear(lambda.depth());
    } else if (!expression.deterministic() && enclosingDepth >= 0) {
      lambdaDepths.set(enclosingDepth);
    }
  }

  boolean isConstant() {
    return !variesByRow && lambdaDepths.isEmpty();
  }

  boolean isUsed() {
    return uses > 0;
  }

  /** Whether the value is worth keeping, because it may be asked for again before it changes. */
  boolean isKept() {
    boolean isPlainRead =
        expression instanceof ColumnRef
            || expression instanceof Literal
            || expression instanceof LambdaParameter;
    return !isPlainRead && (uses > 1 || outlivesUser);
  }

  void useAsRoot() {
    uses++;
    outlivesUser |= isConstant();
  }

  void useChildren() {
    for (Node child : children) {
      child.uses++;
      child.outlivesUser |=
          expression instanceof LambdaFunction lambda
              ? !child.lambdaDepths.get(lambda.depth())
              : !child.lambdaDepths.equals(lambdaDepths) || (child.isConstant() && !isConstant());
    }
  }
}
