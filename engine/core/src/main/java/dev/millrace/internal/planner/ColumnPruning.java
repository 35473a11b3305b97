package dev.millrace.internal.planner;

import static dev.millrace.internal.types.AtomicType.TIMESTAMP;

import dev.millrace.internal.expr.AggregateCall;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.io.Source;
import dev.millrace.internal.logical.LogicalPlan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Replaces each computed column that nothing reads with NULL, which keeps every position as it is,
 * and notes which columns of each source are read.
 */
final class ColumnPruning {
  private final Map<Source, Set<Integer>> sourceColumns = new IdentityHashMap<>();

  LogicalPlan prune(LogicalPlan plan) {
    return prune(
        plan, IntStream.range(0, plan.schema().size()).boxed().collect(Collectors.toSet()));
  }

  Set<Integer> usedColumns(Source source) {
    return Set.copyOf(sourceColumns.getOrDefault(source, Set.of()));
  }

  private LogicalPlan prune(LogicalPlan plan, Set<Integer> used) {
    if (plan instanceof LogicalPlan.Project project) {
      List<Expr> kept =
          IntStream.range(0, project.schema().size())
              .mapToObj(
                  i ->
                      used.contains(i)
                          ? project.expressions().get(i)
                          : Literal.of(null, project.schema().type(i)))
              .toList();
      return new LogicalPlan.Project(
          prune(project.input(), read(Set.of(), kept)), kept, project.schema());
    }
    if (plan instanceof LogicalPlan.Filter filter) {
      return new LogicalPlan.Filter(
          prune(filter.input(), read(used, List.of(filter.condition()))), filter.condition());
    }
    if (plan instanceof LogicalPlan.Watermark watermark) {
      Set<Integer> withTime = read(used, List.of(new ColumnRef(watermark.column(), TIMESTAMP)));
      return new LogicalPlan.Watermark(
          prune(watermark.input(), withTime), watermark.column(), watermark.delay());
    }
    if (plan instanceof LogicalPlan.Aggregate aggregate) {
      // Unread aggregates stay: a later edit of the select list must find their state whole.
      List<Expr> inputs = new ArrayList<>(aggregate.keys());
      for (AggregateCall call : aggregate.aggregates()) {
        inputs.addAll(call.arguments());
        Optional.ofNullable(call.filter()).ifPresent(inputs::add);
      }
      return new LogicalPlan.Aggregate(
          prune(aggregate.input(), read(Set.of(), inputs)),
          aggregate.keys(),
          aggregate.aggregates(),
          aggregate.schema());
    }
    if (plan instanceof LogicalPlan.Scan scan) {
      sourceColumns.computeIfAbsent(scan.source(), source -> new HashSet<>()).addAll(used);
    }
    return plan;
  }

  private static Set<Integer> read(Set<Integer> already, List<Expr> expressions) {
    Set<Integer> columns = new HashSet<>(already);
    for (Expr expression : expressions) {
      expression.walk(
          node -> {
            if (node instanceof ColumnRef column) {
              columns.add(column.index());
            }
          });
    }
    return columns;
  }
}
