package dev.millrace.internal.planner;

import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.physical.FlowSettings;

/** What the planners of the single operators share while one flow is planned. */
record Planning(Expressions sql, FlowSettings settings, StageGraph graph, StateNames states) {}
