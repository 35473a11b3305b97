package dev.millrace.internal.planner;

import dev.millrace.internal.io.Sink;
import dev.millrace.internal.logical.LogicalPlan;

/** A flow as the user declared it, analyzed but not yet cut into stages. */
public record FlowDefinition(
    String name, LogicalPlan query, String sinkName, Sink sink, FlowConf conf) {}
