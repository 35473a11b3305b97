package dev.millrace.internal.planner;

import dev.millrace.internal.io.Sink;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.operator.SideOutput;
import java.util.Map;

/** A flow as the user declared it, analyzed but not yet cut into stages. */
public record FlowDefinition(
    String name,
    LogicalPlan query,
    String sinkName,
    Sink sink,
    FlowConf conf,
    Map<SideOutput, Target> sideOutputs) {
  /** The sink of a side output. */
  public record Target(String name, Sink sink) {}
}
