package dev.millrace.internal.logical;

import dev.millrace.internal.custom.MapReadyRows;
import dev.millrace.internal.types.StructType;
import java.util.List;
import java.util.Set;

/** Users' code over the rows that are ready. */
public record MapPartitions(LogicalPlan input, MapReadyRows operator, StructType schema)
    implements LogicalPlan.Unary {
  @Override
  public LogicalPlan withInputs(List<LogicalPlan> inputs) {
    return new MapPartitions(inputs.get(0), operator, schema);
  }

  @Override
  public List<Set<Integer>> inputColumns(Set<Integer> wanted) {
    return List.of(Columns.all(input.schema()));
  }
}
