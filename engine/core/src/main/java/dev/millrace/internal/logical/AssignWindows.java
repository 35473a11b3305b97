package dev.millrace.internal.logical;

import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.types.StructType;
import dev.millrace.internal.window.WindowFunctions;
import dev.millrace.internal.window.WindowGrid;
import java.util.List;
import java.util.Set;

/**
 * Each row once for each window that holds its time, with that window as a last column. A row whose
 * time is NULL is in none.
 */
public record AssignWindows(LogicalPlan input, Expr time, WindowGrid grid, StructType schema)
    implements LogicalPlan.Unary {
  public AssignWindows(LogicalPlan input, Expr time, WindowGrid grid) {
    this(input, time, grid, input.schema().add("window", WindowFunctions.type(time.type())));
  }

  public ColumnRef window() {
    int last = schema.size() - 1;
    return new ColumnRef(last, schema.type(last));
  }

  @Override
  public LogicalPlan withInputs(List<LogicalPlan> inputs) {
    return new AssignWindows(inputs.get(0), time, grid, schema);
  }

  @Override
  public List<Set<Integer>> inputColumns(Set<Integer> wanted) {
    return List.of(
        Columns.union(Columns.slice(wanted, 0, window().index()), Columns.readBy(List.of(time))));
  }

  @Override
  public Set<Integer> eventTimes(List<Set<Integer>> ofInputs) {
    Set<Integer> times = ofInputs.get(0);
    return Columns.eventTimesAmong(List.of(time), times).isEmpty()
        ? times
        : Columns.union(times, Set.of(window().index()));
  }
}
