package dev.millrace.internal.logical;

import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.types.StructType;
import dev.millrace.internal.window.WindowFunctions;
import java.util.List;
import java.util.Set;

/**
 * Each row with the session that it would be alone, as a last column. A row is left out unless that
 * has a positive length. An aggregate that has this column as a key merges the sessions.
 */
public record AssignSessions(LogicalPlan input, Expr start, Expr end, StructType schema)
    implements LogicalPlan.Unary {
  public AssignSessions(LogicalPlan input, Expr start, Expr end) {
    this(
        input,
        start,
        end,
        input.schema().add("session_window", WindowFunctions.type(start.type())));
  }

  /** Whether the value is such a column of the relation, under whatever name. */
  public static boolean isSession(LogicalPlan plan, Expr value) {
    if (!(value instanceof ColumnRef column)
        || !(plan instanceof Unary step)
        || plan instanceof Aggregate) {
      return false;
    }
    if (plan instanceof Project project) {
      return isSession(step.input(), project.expressions().get(column.index()));
    }
    StructType before = step.input().schema();
    return column.index() < before.size()
        ? before.fields().get(column.index()).equals(plan.schema().fields().get(column.index()))
            && isSession(step.input(), column)
        : plan instanceof AssignSessions;
  }

  @Override
  public LogicalPlan withInputs(List<LogicalPlan> inputs) {
    return new AssignSessions(inputs.get(0), start, end, schema);
  }

  @Override
  public List<Set<Integer>> inputColumns(Set<Integer> wanted) {
    return List.of(
        Columns.union(
            Columns.slice(wanted, 0, input.schema().size()), Columns.readBy(List.of(start, end))));
  }

  @Override
  public Set<Integer> eventTimes(List<Set<Integer>> ofInputs) {
    Set<Integer> times = ofInputs.get(0);
    return Columns.eventTimesAmong(List.of(start), times).isEmpty()
        ? times
        : Columns.union(times, Set.of(input.schema().size()));
  }
}
