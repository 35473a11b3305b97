package dev.millrace.internal.planner;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.StructType;
import java.time.Duration;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Gives a watermark to the branches of a union that have none, when others have one. Spark lets the
 * other branches' watermark rule such a branch; with its own, it loses no row by being behind.
 */
final class UnionWatermarks {
  private final Map<LogicalPlan, LogicalPlan> rewritten = new IdentityHashMap<>();
  private final Map<LogicalPlan, Set<Integer>> eventTimes = new IdentityHashMap<>();

  private UnionWatermarks() {}

  static LogicalPlan complete(LogicalPlan query) {
    List<LogicalPlan> plans = query.inputsFirst();
    if (plans.stream().noneMatch(LogicalPlan::keepsState)) {
      return query;
    }
    UnionWatermarks unions = new UnionWatermarks();
    plans.forEach(unions::rewrite);
    return unions.rewritten(query);
  }

  private void rewrite(LogicalPlan plan) {
    List<LogicalPlan> inputs = plan.inputs().stream().map(this::rewritten).toList();
    LogicalPlan result = plan.withInputs(plan instanceof LogicalPlan.Union ? lend(inputs) : inputs);
    rewritten.put(plan, noted(result));
  }

  private List<LogicalPlan> lend(List<LogicalPlan> branches) {
    List<LogicalPlan> timed = branches.stream().filter(this::isTimed).toList();
    if (timed.isEmpty() || timed.size() == branches.size()) {
      return branches;
    }
    StructType schema = timed.get(0).schema();
    Optional<Integer> column =
        eventTimes(timed.get(0)).stream()
            .filter(index -> schema.type(index) == AtomicType.TIMESTAMP)
            .filter(index -> timed.stream().allMatch(branch -> eventTimes(branch).contains(index)))
            .min(Comparator.naturalOrder());
    Optional<Duration> delay =
        timed.stream()
            .flatMap(branch -> branch.inputsFirst().stream())
            .flatMap(
                plan ->
                    plan instanceof LogicalPlan.Watermark watermark
                        ? Stream.of(watermark.delay())
                        : Stream.empty())
            .max(Comparator.naturalOrder());
    if (column.isEmpty() || delay.isEmpty()) {
      return branches;
    }
    return branches.stream()
        .map(
            branch ->
                canTakeOne(branch)
                    ? noted(new LogicalPlan.Watermark(branch, column.get(), delay.get()))
                    : branch)
        .toList();
  }

  /** After a stateful operator the source's partitions can no longer be told apart. */
  private boolean canTakeOne(LogicalPlan branch) {
    return !isTimed(branch) && branch.inputsFirst().stream().noneMatch(LogicalPlan::keepsState);
  }

  private boolean isTimed(LogicalPlan plan) {
    return !eventTimes(plan).isEmpty();
  }

  private LogicalPlan noted(LogicalPlan plan) {
    eventTimes.put(plan, plan.eventTimes(plan.inputs().stream().map(this::eventTimes).toList()));
    return plan;
  }

  private LogicalPlan rewritten(LogicalPlan plan) {
    return requireNonNull(rewritten.get(plan));
  }

  private Set<Integer> eventTimes(LogicalPlan plan) {
    return requireNonNull(eventTimes.get(plan));
  }
}
