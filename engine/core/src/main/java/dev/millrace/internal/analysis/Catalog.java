package dev.millrace.internal.analysis;

import dev.millrace.internal.logical.LogicalPlan;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The sources and views that queries can name, in any letter case. */
public final class Catalog {
  private final NavigableMap<String, LogicalPlan> relations =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Adds or replaces a name. Queries that are already analyzed keep what it meant then. */
  public void register(String name, LogicalPlan plan) {
    relations.put(name, plan);
  }

  public Optional<LogicalPlan> find(String name) {
    return Optional.ofNullable(relations.get(name));
  }

  public List<String> names() {
    return List.copyOf(relations.keySet());
  }
}
