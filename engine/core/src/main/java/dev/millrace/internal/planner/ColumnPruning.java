package dev.millrace.internal.planner;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.expr.AggregateCall;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.io.Source;
import dev.millrace.internal.logical.LogicalPlan;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Replaces each computed column that nothing reads with NULL, which keeps every position as it is,
 * and notes which columns of each source are read. A relation that is used twice stays one, with
 * the columns that either use reads.
 */
final class ColumnPruning {
  private final Map<Source, Set<Integer>> sourceColumns = new IdentityHashMap<>();
  private final IdentityHashMap<LogicalPlan, Set<Integer>> used = new IdentityHashMap<>();

  LogicalPlan prune(LogicalPlan root) {
    List<LogicalPlan> plans = root.inputsFirst();
    IntStream.range(0, root.schema().size()).forEach(usedOf(root)::add);
    for (int i = plans.size() - 1; i >= 0; i--) {
      markInputs(plans.get(i), usedOf(plans.get(i)));
    }
    IdentityHashMap<LogicalPlan, LogicalPlan> pruned = new IdentityHashMap<>();
    for (LogicalPlan plan : plans) {
      List<LogicalPlan> inputs =
          plan.inputs().stream().map(input -> requireNonNull(pruned.get(input))).toList();
      pruned.put(
          plan,
          plan instanceof LogicalPlan.Project project
              ? new LogicalPlan.Project(inputs.get(0), kept(project), project.schema())
              : plan.withInputs(inputs));
    }
    return requireNonNull(pruned.get(root));
  }

  Set<Integer> usedColumns(Source source) {
    return Set.copyOf(sourceColumns.getOrDefault(source, Set.of()));
  }

  /** Notes what a step needs of its inputs to give the {@code wanted} columns. */
  private void markInputs(LogicalPlan plan, Set<Integer> wanted) {
    if (plan instanceof LogicalPlan.Project project) {
      read(project.input(), kept(project));
    } else if (plan instanceof LogicalPlan.Filter filter) {
      usedOf(filter.input()).addAll(wanted);
      read(filter.input(), List.of(filter.condition()));
    } else if (plan instanceof LogicalPlan.Watermark watermark) {
      usedOf(watermark.input()).addAll(wanted);
      usedOf(watermark.input()).add(watermark.column());
    } else if (plan instanceof LogicalPlan.Generate generate) {
      int width = generate.input().schema().size();
      wanted.stream().filter(column -> column < width).forEach(usedOf(generate.input())::add);
      read(generate.input(), List.of(generate.generator().collection()));
    } else if (plan instanceof LogicalPlan.Union union) {
      union.inputs().forEach(input -> usedOf(input).addAll(wanted));
    } else if (plan instanceof LogicalPlan.Aggregate aggregate) {
      // Unread aggregates stay: a later edit of the select list must find their state whole.
      read(aggregate.input(), aggregate.keys());
      for (AggregateCall call : aggregate.aggregates()) {
        read(aggregate.input(), call.arguments());
        read(aggregate.input(), Stream.ofNullable(call.filter()).toList());
      }
    } else if (plan instanceof LogicalPlan.Scan scan) {
      sourceColumns.computeIfAbsent(scan.source(), source -> new HashSet<>()).addAll(wanted);
    }
  }

  private List<Expr> kept(LogicalPlan.Project project) {
    Set<Integer> wanted = usedOf(project);
    return IntStream.range(0, project.schema().size())
        .mapToObj(
            i ->
                wanted.contains(i)
                    ? project.expressions().get(i)
                    : Literal.of(null, project.schema().type(i)))
        .toList();
  }

  private void read(LogicalPlan input, List<Expr> expressions) {
    Set<Integer> columns = usedOf(input);
    for (Expr expression : expressions) {
      expression.walk(
          node -> {
            if (node instanceof ColumnRef column) {
              columns.add(column.index());
            }
          });
    }
  }

  private Set<Integer> usedOf(LogicalPlan plan) {
    return used.computeIfAbsent(plan, unused -> new HashSet<>());
  }
}
