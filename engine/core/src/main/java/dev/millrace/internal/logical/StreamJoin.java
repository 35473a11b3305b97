package dev.millrace.internal.logical;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.join.JoinType;
import dev.millrace.internal.types.StructType;
import java.util.List;
import java.util.Set;

/**
 * A join of two streams: the left columns, then the right ones unless the type leaves those out.
 *
 * @param condition over the left columns followed by the right ones
 */
public record StreamJoin(
    LogicalPlan left, LogicalPlan right, JoinType type, Expr condition, StructType schema)
    implements Join {
  public StreamJoin(LogicalPlan left, LogicalPlan right, JoinType type, Expr condition) {
    this(
        left,
        right,
        type,
        condition,
        type.hasRightColumns() ? left.schema().concat(right.schema()) : left.schema());
  }

  @Override
  public List<LogicalPlan> inputs() {
    return List.of(left, right);
  }

  @Override
  public LogicalPlan withInputs(List<LogicalPlan> inputs) {
    return new StreamJoin(inputs.get(0), inputs.get(1), type, condition);
  }

  /** The join holds the watermark back far enough only for the times that it bounds. */
  @Override
  public Set<Integer> eventTimes(List<Set<Integer>> ofInputs) {
    return JoinTimes.of(this, ofInputs.get(0), ofInputs.get(1))
        .filter(times -> times.bounds().freesBoth())
        .map(
            times ->
                Columns.slice(
                    Set.of(times.leftColumn(), left.schema().size() + times.rightColumn()),
                    0,
                    schema().size()))
        .orElse(Set.of());
  }

  @Override
  public boolean keepsState() {
    return true;
  }

  @Override
  public List<Set<Integer>> inputColumns(Set<Integer> wanted) {
    Set<Integer> used = Columns.union(wanted, Columns.readBy(List.of(condition)));
    int leftWidth = left.schema().size();
    return List.of(
        Columns.slice(used, 0, leftWidth), Columns.slice(used, leftWidth, Integer.MAX_VALUE));
  }
}
