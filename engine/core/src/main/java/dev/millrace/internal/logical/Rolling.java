package dev.millrace.internal.logical;

import dev.millrace.internal.expr.AggregateCall;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.rolling.Frame;
import dev.millrace.internal.rolling.TieOrder;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The input's columns, then one for each aggregate over a frame of this window. */
public record Rolling(LogicalPlan input, Spec window, List<Call> calls, StructType schema)
    implements LogicalPlan.Unary {
  /**
   * A PARTITION BY and an ORDER BY.
   *
   * @param time the first value of the order, as a BIGINT
   * @param column the input column that the time counts in units of {@code unitMicros}; -1 if none
   */
  public record Spec(List<Expr> keys, Expr time, int column, long unitMicros, List<Tie> ties) {}

  /** A later value of the order. */
  public record Tie(Expr value, TieOrder.Key order) {}

  /** An aggregate, with a frame in rows or in units of the time. */
  public record Call(AggregateCall aggregate, Frame frame) {}

  @Override
  public LogicalPlan withInputs(List<LogicalPlan> inputs) {
    return new Rolling(inputs.get(0), window, calls, schema);
  }

  @Override
  public boolean keepsState() {
    return true;
  }

  /** Rows may be held back by their own time, which says nothing of any other. */
  @Override
  public Set<Integer> eventTimes(List<Set<Integer>> ofInputs) {
    return ofInputs.get(0).contains(window.column()) ? Set.of(window.column()) : ofInputs.get(0);
  }

  @Override
  public List<Set<Integer>> inputColumns(Set<Integer> wanted) {
    List<Expr> read = new ArrayList<>(window.keys());
    read.add(window.time());
    window.ties().forEach(tie -> read.add(tie.value()));
    for (Call call : calls) {
      read.addAll(call.aggregate().arguments());
      Optional.ofNullable(call.aggregate().filter()).ifPresent(read::add);
    }
    return List.of(
        Columns.union(Columns.slice(wanted, 0, input.schema().size()), Columns.readBy(read)));
  }
}
