package dev.millrace.internal.analysis;

import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The definitions of WITH that are in sight. A later one hides an earlier one of its name. */
final class CommonTables {
  static final CommonTables NONE = new CommonTables();

  private final NavigableMap<String, Relation> relations =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private CommonTables() {}

  CommonTables with(String name, Relation relation) {
    if (relations.size() == Limits.MAX_STEPS) {
      throw Limits.tooManySteps();
    }
    CommonTables more = new CommonTables();
    more.relations.putAll(relations);
    more.relations.put(name, relation);
    return more;
  }

  boolean isEmpty() {
    return relations.isEmpty();
  }

  Optional<Relation> find(String name) {
    return Optional.ofNullable(relations.get(name));
  }

  Set<String> names() {
    return relations.keySet();
  }
}
