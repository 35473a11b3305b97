package dev.millrace.internal.runtime;

import dev.millrace.internal.physical.FlowPlan;
import dev.millrace.internal.physical.FlowSettings;
import dev.millrace.streaming.StreamingQuery;
import dev.millrace.streaming.StreamingQueryListener;
import java.util.ArrayList;
import java.util.List;

/** Starts flows. */
public final class Flows {
  private Flows() {}

  /**
   * Returns once the flow's starting point is checkpointed; a fault before that is thrown here.
   *
   * @param listeners read at each event, so a thread-safe list may gain listeners later
   */
  public static StreamingQuery start(FlowPlan plan, List<StreamingQueryListener> listeners) {
    return startAll(List.of(plan), listeners).get(0);
  }

  /** Starts all or none of the flows of a pipeline, which are pinned only if all of them fit. */
  public static List<StreamingQuery> startAll(
      List<FlowPlan> plans, List<StreamingQueryListener> listeners) {
    int slots = plans.stream().mapToInt(FlowPlan::slots).sum();
    boolean autoPins =
        plans.stream().anyMatch(plan -> plan.settings().pinning() == FlowSettings.Pinning.AUTO)
            && Cores.canPinAll(slots);
    List<StreamingQuery> started = new ArrayList<>();
    try {
      for (FlowPlan plan : plans) {
        FlowSettings.Pinning pinning = plan.settings().pinning();
        boolean pinned =
            pinning == FlowSettings.Pinning.AUTO ? autoPins : pinning == FlowSettings.Pinning.ON;
        started.add(RunningFlow.start(plan, pinned, listeners));
      }
    } catch (RuntimeException fault) {
      started.forEach(StreamingQuery::stop);
      throw fault;
    }
    return List.copyOf(started);
  }
}
