package dev.millrace.internal.codegen;

import dev.millrace.internal.expr.Call;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.GetField;
import dev.millrace.internal.expr.LambdaFunction;
import dev.millrace.internal.expr.LambdaParameter;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.ShortCircuit;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Expressions with equal parts merged. It never hashes or compares a whole tree: rewrites share
 * their operands, so a small graph can stand for a tree of exponential size.
 */
final class ExpressionGraph {
  private final int inputColumns;
  private final List<Node> definitions = new ArrayList<>();
  private final Map<List<Object>, Node> byShape = new LinkedHashMap<>();
  private final IdentityHashMap<Expr, Node> seen = new IdentityHashMap<>();
  private IdentityHashMap<Expr, Node> seenInLambda = new IdentityHashMap<>();
  private int lambdaDepth = -1;

  ExpressionGraph(int inputColumns) {
    this.inputColumns = inputColumns;
  }

  /** Makes the expression the next column past the input's. */
  void define(Expr definition) {
    definitions.add(add(definition));
  }

  /** Adds an expression whose value the program needs. */
  Node addRoot(Expr expression) {
    Node node = add(expression);
    node.useAsRoot();
    return node;
  }

  /** Counts uses, and returns the nodes that the roots need, children before parents. */
  List<Node> finish() {
    List<Node> nodes = new ArrayList<>(byShape.values());
    for (int i = nodes.size() - 1; i >= 0; i--) {
      if (nodes.get(i).isUsed()) {
        nodes.get(i).useChildren();
      }
    }
    nodes.removeIf(node -> !node.isUsed());
    return nodes;
  }

  private Node add(Expr expression) {
    if (expression instanceof ColumnRef column && column.index() >= inputColumns) {
      return definitions.get(column.index() - inputColumns);
    }
    Node node = seen.getOrDefault(expression, seenInLambda.get(expression));
    if (node != null) {
      return node;
    }
    List<Node> children = new ArrayList<>();
    if (expression instanceof LambdaFunction lambda) {
      children.add(addBody(lambda));
    } else {
      for (Expr child : expression.children()) {
        children.add(add(child));
      }
    }
    node =
        byShape.computeIfAbsent(
            List.of(expression.getClass(), label(expression), children),
            shape -> new Node(expression, children, lambdaDepth));
    (node.lambdaDepths.isEmpty() ? seen : seenInLambda).put(expression, node);
    return node;
  }

  private Node addBody(LambdaFunction lambda) {
    IdentityHashMap<Expr, Node> outerSeen = seenInLambda;
    int outerDepth = lambdaDepth;
    seenInLambda = new IdentityHashMap<>(outerSeen);
    lambdaDepth = lambda.depth();
    Node body = add(lambda.body());
    seenInLambda = outerSeen;
    lambdaDepth = outerDepth;
    return body;
  }

  /** What tells a node from others of its class that have the same children. */
  private static Object label(Expr expression) {
    if (!expression.deterministic()) {
      return new Object();
    }
    if (expression instanceof Call call) {
      return List.of(call.name(), call.kernel(), call.type(), call.zone());
    }
    if (expression instanceof ColumnRef column) {
      return column.index();
    }
    if (expression instanceof GetField field) {
      return field.index();
    }
    if (expression instanceof ShortCircuit operator) {
      return operator.kind();
    }
    if (expression instanceof LambdaFunction lambda) {
      return lambda.depth();
    }
    return expression instanceof Literal || expression instanceof LambdaParameter
        ? expression
        : expression.type();
  }
}
