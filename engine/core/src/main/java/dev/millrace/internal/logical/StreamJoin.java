package dev.millrace.internal.logical;

import java.util.Set;
import java.util.List;
import dev.millrace.internal.types.StructType;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.join.JoinType;
/**
 * A join of two streams: the left columns, then the right ones unless the type leaves those out.
 *
 * @param condition over the left columns followed by the right ones
 */
public record StreamJoin(LogicalPlan left, LogicalPlan right, JoinType type, Expr condition) implements LogicalPlan {
  @Override
  public StructType schema() {
    return type.hasRightColumns() ? left.schema().concat(right.schema()) : left.schema();
  }

  @Override
  public List<LogicalPlan> inputs() {
    return List.of(left, right);
  }

  @Override
  public LogicalPlan withInputs(List<LogicalPlan> inputs) {
    return new StreamJoin(inputs.get(0), inputs.get(1), type, condition);
  }

  @Override
  public boolean keepsState() {
    return true;
  }

  @Override
  public List<Set<Integer>> inputColumns(Set<Integer> wanted) {
    Set<Integer> used = Columns.union(wanted, Columns.readBy(List.of(condition)));
    int leftWidth = left.schema().size();
    return List.of(Columns.slice(used, 0, leftWidth), Columns.slice(used, leftWidth, Integer.MAX_VALUE));
  }
}
