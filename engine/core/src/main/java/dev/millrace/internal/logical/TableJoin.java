package dev.millrace.internal.logical;

import static java.util.stream.Collectors.toSet;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.ShortCircuit;
import dev.millrace.internal.join.JoinType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A join whose one side reads only tables. That side is no input: it is computed apart from the
 * flow, and every task sees all of it.
 *
 * @param tableSide 0 for the left, 1 for the right
 */
public record TableJoin(
    LogicalPlan left,
    LogicalPlan right,
    JoinType type,
    Expr condition,
    int tableSide,
    StructType schema)
    implements Join {
  TableJoin(LogicalPlan left, LogicalPlan right, JoinType type, Expr condition, int tableSide) {
    this(
        left,
        right,
        type,
        condition,
        tableSide,
        type.hasRightColumns() ? left.schema().concat(right.schema()) : left.schema());
  }

  /** Whether the relation reads no stream. */
  public static boolean isStatic(LogicalPlan plan) {
    return plan.inputsFirst().stream().noneMatch(Scan.class::isInstance);
  }

  /** Empty if both sides are streams. */
  static Optional<Join> of(LogicalPlan left, LogicalPlan right, JoinType type, Expr condition) {
    boolean leftIsTable = isStatic(left);
    boolean rightIsTable = isStatic(right);
    if (rightIsTable && !type.keepsMisses(1)) {
      return Optional.of(new TableJoin(left, right, type, condition, 1));
    }
    if (leftIsTable && !type.keepsMisses(0) && type.hasRightColumns()) {
      return Optional.of(new TableJoin(left, right, type, condition, 0));
    }
    if (leftIsTable || rightIsTable) {
      throw new AnalysisException(
          "UNSUPPORTED_OPERATION.JOIN_KEEPS_TABLE_ROWS",
          "A %s join with a table on the %s would have to see all of the other side before it could decide on a row of the table. Put the table on the right of an inner, left, semi or anti join."
              .formatted(type.sql(), rightIsTable ? "right" : "left"));
    }
    return Optional.empty();
  }

  public LogicalPlan stream() {
    return tableSide == 0 ? right : left;
  }

  public LogicalPlan table() {
    return tableSide == 0 ? left : right;
  }

  /** Where the stream's columns start, in the condition and in the result. */
  public int streamStart() {
    return tableSide == 0 ? left.schema().size() : 0;
  }

  public int tableStart() {
    return tableSide == 0 ? 0 : left.schema().size();
  }

  @Override
  public List<LogicalPlan> inputs() {
    return List.of(stream());
  }

  @Override
  public TableJoin withInputs(List<LogicalPlan> inputs) {
    return new TableJoin(
        tableSide == 0 ? left : inputs.get(0),
        tableSide == 0 ? inputs.get(0) : right,
        type,
        condition,
        tableSide);
  }

  @Override
  public List<Set<Integer>> inputColumns(Set<Integer> wanted) {
    return List.of(
        Columns.slice(
            Columns.union(wanted, Columns.readBy(List.of(condition))),
            streamStart(),
            streamStart() + stream().schema().size()));
  }

  @Override
  public Set<Integer> eventTimes(List<Set<Integer>> ofInputs) {
    return ofInputs.get(0).stream().map(column -> column + streamStart()).collect(toSet());
  }

  /** As in Spark, a row that the test drops is not looked up, so its key cannot fail. */
  LogicalPlan filtered(Expr test) {
    LogicalPlan input = stream();
    List<Expr> later = new ArrayList<>();
    for (Expr part : JoinCondition.conjuncts(test)) {
      if (Columns.slice(
              Columns.readBy(List.of(part)), tableStart(), tableStart() + table().schema().size())
          .isEmpty()) {
        input = Join.filter(input, Columns.shift(part, -streamStart()));
      } else {
        later.add(part);
      }
    }
    TableJoin joined = withInputs(List.of(input));
    if (later.isEmpty()) {
      return joined;
    }
    if (type != JoinType.INNER) {
      return new Filter(joined, ShortCircuit.of(ShortCircuit.Kind.AND, later));
    }
    later.add(0, condition);
    return new TableJoin(
        joined.left, joined.right, type, ShortCircuit.of(ShortCircuit.Kind.AND, later), tableSide);
  }
}
