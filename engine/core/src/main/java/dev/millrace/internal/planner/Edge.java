package dev.millrace.internal.planner;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.generator.Generator;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.physical.Step;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows of a relation that has been planned so far.
 *
 * @param tails where the rows come out: one place, or several after a union
 * @param updating whether a row replaces the earlier one of its key
 * @param keyColumns that key; empty when the rows only append or have lost a part of it
 */
record Edge(List<Tail> tails, StructType schema, boolean updating, List<Integer> keyColumns) {
  private static final int MAX_BRANCHES = 1_000;

  /** A place in a stage, and the stateless steps that are still to be compiled there. */
  record Tail(StageGraph.Node node, Chain chain) {}

  static Edge appending(StageGraph.Node node, StructType schema) {
    return new Edge(List.of(new Tail(node, Chain.over(schema))), schema, false, List.of());
  }

  /** The inputs have this schema. Every use of a relation adds branches, so those are bounded. */
  static Edge union(List<Edge> inputs, StructType schema) {
    if (inputs.stream().mapToLong(input -> input.tails.size()).sum() > MAX_BRANCHES) {
      throw new AnalysisException(
          "TOO_MANY_BRANCHES",
          "Written out, the unions of this query have more than %d branches. Make the rows with explode or stack, or split the flow."
              .formatted(MAX_BRANCHES));
    }
    List<Integer> key = inputs.get(0).keyColumns;
    return new Edge(
        inputs.stream().flatMap(input -> input.tails.stream()).toList(),
        schema,
        inputs.stream().anyMatch(Edge::updating),
        inputs.stream().allMatch(input -> input.keyColumns.equals(key)) ? key : List.of());
  }

  Edge generate(Generator generator, StructType extended) {
    return new Edge(
        extend(chain -> chain.generate(generator, extended)), extended, updating, keyColumns);
  }

  /**
   * For several readers. As in Spark, each computes for itself what it needs of the rows that it
   * keeps, unless they would then see different values.
   */
  Edge shared() {
    return tails.stream().allMatch(tail -> tail.chain().isDeterministic())
        ? this
        : startingAt(compile());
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

  /**
   * Computes these columns and the key, so that each chain {@link Chain#onlyPicks} them, from rows
   * that are as narrow as they come. Other columns may turn NULL.
   */
  Edge computed(Set<Integer> used) {
    List<Integer> kept =
        Stream.concat(used.stream(), keyColumns.stream()).distinct().sorted().toList();
    return new Edge(
        tails.stream()
            .map(tail -> tail.chain().onlyPicks(kept) ? tail : computed(tail, kept))
            .toList(),
        schema,
        updating,
        keyColumns);
  }

  private Tail computed(Tail tail, List<Integer> kept) {
    StructType narrow = new StructType(kept.stream().map(schema.fields()::get).toList());
    List<Expr> values = kept.stream().<Expr>map(at -> new ColumnRef(at, schema.type(at))).toList();
    StageGraph.Node node = compile(new Tail(tail.node(), tail.chain().project(values)), narrow);
    return new Tail(node, Chain.over(narrow).project(picks(schema, kept::indexOf)));
  }

  /** The columns of a schema, from their positions in a row. A negative position gives NULL. */
  static List<Expr> picks(StructType schema, IntUnaryOperator positions) {
    return IntStream.range(0, schema.size())
        .<Expr>mapToObj(
            at -> {
              int position = positions.applyAsInt(at);
              return position < 0
                  ? Literal.of(null, schema.type(at))
                  : new ColumnRef(position, schema.type(at));
            })
        .toList();
  }

  /** Makes watermarks from this column, which is {@link #computed}. */
  Edge watermarked(int column, LogicalPlan.Watermark watermark) {
    if (updating || !tails.stream().allMatch(tail -> tail.node().isInReadingStage())) {
      throw new AnalysisException(
          "UNSUPPORTED_OPERATION.WATERMARK_AFTER_STATE",
          "The watermark on `%s` comes after a stateful operator, where the source's partitions can no longer be told apart. Declare it on that operator's input."
              .formatted(watermark.schema().name(watermark.column())));
    }
    List<Tail> after = new ArrayList<>();
    for (Tail tail : tails) {
      int position = tail.chain().positionOf(column);
      after.add(
          new Tail(
              tail.node()
                  .then(next -> new Step.AssignWatermarks(position, watermark.delay(), next)),
              tail.chain()));
    }
    return new Edge(after, schema, false, keyColumns);
  }

  private Edge startingAt(List<StageGraph.Node> nodes) {
    return new Edge(
        nodes.stream().map(node -> new Tail(node, Chain.over(schema))).toList(),
        schema,
        updating,
        keyColumns);
  }

  /** Ends the chains, and gives the places where rows of this schema come out. */
  List<StageGraph.Node> compile() {
    return tails.stream().map(tail -> compile(tail, schema)).toList();
  }

  private static StageGraph.Node compile(Tail tail, StructType schema) {
    StageGraph.Node node = tail.node();
    for (OperatorFactory operator : tail.chain().operators(String.join(", ", schema.names()))) {
      node = node.apply(operator);
    }
    return node;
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

  private List<Tail> extend(UnaryOperator<Chain> step) {
    return tails.stream().map(tail -> new Tail(tail.node(), step.apply(tail.chain()))).toList();
  }
}
