package dev.millrace.internal.planner;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.io.Source;
import dev.millrace.internal.logical.Columns;
import dev.millrace.internal.logical.LogicalPlan;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Replaces each computed column that nothing reads with NULL, which keeps every position as it is,
 * and notes which columns of each source are read. A relation that is used twice stays one, with
 * the columns that either use reads.
 */
final class ColumnPruning {
  private final Map<Source, Set<Integer>> sourceColumns = new IdentityHashMap<>();
  private final Map<LogicalPlan, Set<Integer>> used = new IdentityHashMap<>();
  private final Map<LogicalPlan, Set<Integer>> usedOfPruned = new IdentityHashMap<>();

  LogicalPlan prune(LogicalPlan root) {
    List<LogicalPlan> plans = root.inputsFirst();
    usedOf(root).addAll(Columns.all(root.schema()));
    for (int i = plans.size() - 1; i >= 0; i--) {
      markInputs(plans.get(i));
    }
    Map<LogicalPlan, LogicalPlan> pruned = new IdentityHashMap<>();
    for (LogicalPlan plan : plans) {
      List<LogicalPlan> inputs =
          plan.inputs().stream().map(input -> requireNonNull(pruned.get(input))).toList();
      LogicalPlan lean = plan.computingOnly(usedOf(plan)).withInputs(inputs);
      pruned.put(plan, lean);
      usedOfPruned.put(lean, usedOf(plan));
    }
    return requireNonNull(pruned.get(root));
  }

  Set<Integer> usedColumns(Source source) {
    return Set.copyOf(sourceColumns.getOrDefault(source, Set.of()));
  }

  /** The columns that something reads, of a relation in the result of {@link #prune}. */
  Set<Integer> usedColumns(LogicalPlan pruned) {
    return requireNonNull(usedOfPruned.get(pruned));
  }

  private void markInputs(LogicalPlan plan) {
    List<Set<Integer>> needed = plan.inputColumns(usedOf(plan));
    for (int i = 0; i < needed.size(); i++) {
      usedOf(plan.inputs().get(i)).addAll(needed.get(i));
    }
    if (plan instanceof LogicalPlan.Scan scan) {
      sourceColumns.computeIfAbsent(scan.source(), source -> new HashSet<>()).addAll(usedOf(plan));
    }
  }

  private Set<Integer> usedOf(LogicalPlan plan) {
    return used.computeIfAbsent(plan, unused -> new HashSet<>());
  }
}
