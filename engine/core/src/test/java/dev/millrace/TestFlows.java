package dev.millrace;

import dev.millrace.internal.io.Sink;
import dev.millrace.internal.planner.FlowConf;
import dev.millrace.internal.planner.FlowDefinition;
import dev.millrace.internal.storage.Location;
import java.util.Map;

/** Gives tests below the public API a flow that was written in SQL. */
public final class TestFlows {
  private TestFlows() {}

  public static FlowDefinition define(
      DataFrame rows, Sink sink, Map<String, String> conf, Location location, boolean continuous) {
    FlowConf flowConf = rows.session().flowConf("the flow under test", conf, location, continuous);
    return rows.session().define("test", rows, "test", sink, flowConf, Map.of());
  }
}
