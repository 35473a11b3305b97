package dev.millrace.internal.physical;

import java.util.List;

/**
 * One flow, ready to run.
 *
 * @param stages each after those that feed it; a stage's id is its position here
 */
public record FlowPlan(String name, List<Stage> stages, FlowSettings settings) {
  /** Every task of every stage has a thread. */
  public int slots() {
    return stages.stream().mapToInt(Stage::taskCount).sum();
  }
}
