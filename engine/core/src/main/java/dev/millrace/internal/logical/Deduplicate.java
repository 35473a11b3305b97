package dev.millrace.internal.logical;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.types.StructType;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The first row of each key.
 *
 * @param keys expressions of the input
 * @param eventTime the column that says whether a row is late, if the input has a watermark
 */
public record Deduplicate(
    LogicalPlan input,
    List<Expr> keys,
    Optional<ColumnRef> eventTime,
    boolean withinWatermark,
    StructType schema)
    implements LogicalPlan.Unary {
  /** Of several event times, takes one that is a key, since that one can free state. */
  public static Deduplicate of(LogicalPlan input, List<Expr> keys, boolean withinWatermark) {
    Map<LogicalPlan, Set<Integer>> times = new IdentityHashMap<>();
    for (LogicalPlan plan : input.inputsFirst()) {
      times.put(
          plan,
          plan.eventTimes(
              plan.inputs().stream().map(each -> requireNonNull(times.get(each))).toList()));
    }
    Optional<ColumnRef> eventTime =
        requireNonNull(times.get(input)).stream()
            .map(column -> new ColumnRef(column, input.schema().type(column)))
            .min(
                Comparator.comparing((ColumnRef column) -> !keys.contains(column))
                    .thenComparing(ColumnRef::index));
    return new Deduplicate(input, keys, eventTime, withinWatermark, input.schema());
  }

  @Override
  public LogicalPlan withInputs(List<LogicalPlan> inputs) {
    return new Deduplicate(inputs.get(0), keys, eventTime, withinWatermark, schema);
  }

  @Override
  public List<Set<Integer>> inputColumns(Set<Integer> wanted) {
    return List.of(
        Columns.union(
            wanted,
            Columns.readBy(Stream.<Expr>concat(keys.stream(), eventTime.stream()).toList())));
  }

  @Override
  public Set<Integer> eventTimes(List<Set<Integer>> ofInputs) {
    return ofInputs.get(0);
  }

  @Override
  public boolean keepsState() {
    return true;
  }
}
