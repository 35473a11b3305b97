package dev.millrace.internal.planner;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.physical.Step;
import dev.millrace.internal.stateless.Compute;
import dev.millrace.internal.types.StructType;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The rows of a relation that has been planned so far.
 *
 * @param tails where the rows come out: one place, or several after a union
 * @param updating whether a row replaces the earlier one of its key
 * @param keyColumns that key; empty when the rows only append or have lost a part of it
 */
record Edge(List<Tail> tails, StructType schema, boolean updating, List<Integer> keyColumns) {
  /** A place in a stage, and the filters and projections that are still to be compiled there. */
  record Tail(StageGraph.Node node, Chain chain) {}

  static Edge appending(StageGraph.Node node, StructType schema) {
    return new Edge(List.of(new Tail(node, Chain.over(schema))), schema, false, List.of());
  }

  Edge updatingBy(List<Integer> key) {
    return new Edge(tails, schema, true, key);
  }

  Edge filter(Expr condition) {
    return new Edge(extend(chain -> chain.filter(condition)), schema, updating, keyColumns);
  }

  Edge project(List<Expr> expressions, StructType projected) {
    List<Integer> moved =
        keyColumns.stream()
            .map(key -> expressions.indexOf(new ColumnRef(key, schema.type(key))))
            .toList();
    return new Edge(
        extend(chain -> chain.project(expressions)),
        projected,
        updating,
        moved.contains(-1) ? List.of() : moved);
  }

  /** Adds a step that leaves rows as they are. */
  Edge through(Function<List<Step>, Step> step) {
    List<Tail> after =
        compile().stream().map(node -> new Tail(node.then(step), Chain.over(schema))).toList();
    return new Edge(after, schema, updating, keyColumns);
  }

  /** Ends the chains, and gives the places where rows of this schema come out. */
  List<StageGraph.Node> compile() {
    return tails.stream()
        .map(
            tail ->
                tail.chain().isIdentity() ? tail.node() : tail.node().apply(compute(tail.chain())))
        .toList();
  }

  /** Refuses rows that update, for an operator that would have to take the old row back. */
  Edge requireAppending(String operator) {
    if (updating) {
      throw new AnalysisException(
          "UNSUPPORTED_OPERATION.NEEDS_RETRACTION",
          "The input of %s is an aggregate whose rows keep changing, and each earlier row would have to be taken back. Compute it from the original rows instead."
              .formatted(operator));
    }
    return this;
  }

  private Compute compute(Chain chain) {
    Program program = chain.program();
    String action = program.filters().isEmpty() ? "Project " : "Filter and project ";
    return new Compute(program, action + String.join(", ", schema.names()));
  }

  private List<Tail> extend(UnaryOperator<Chain> step) {
    return tails.stream().map(tail -> new Tail(tail.node(), step.apply(tail.chain()))).toList();
  }
}
