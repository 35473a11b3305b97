package dev.millrace.internal.checkpoint;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.checkpoint.StateLayout.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** How one operator's layout differs from the stored one. */
record LayoutChange(StateLayout before, StateLayout after) {
  /** Why none of the state can be kept, if so. */
  Optional<String> obstacle() {
    if (!before.format().equals(after.format())) {
      return Optional.of(
          "is stored as `%s`, but the query now needs `%s`"
              .formatted(before.format(), after.format()));
    }
    List<Field> columns = added().stream().filter(field -> !field.aggregate()).toList();
    if (!columns.isEmpty()) {
      return Optional.of(
          "holds rows without "
              + columns.stream()
                  .map(column -> column.label() + " as " + String.join(", ", column.types()))
                  .collect(joining(" and "))
              + ", which the query now needs");
    }
    List<Field> aggregates = before.fields().stream().filter(Field::aggregate).toList();
    if (!aggregates.isEmpty() && Collections.disjoint(aggregates, after.fields())) {
      return Optional.of(
          retyped()
              .orElse(
                  "holds %s, but the query now has %s"
                      .formatted(
                          labels(aggregates),
                          added().isEmpty() ? "no aggregate" : "only " + labels(added()))));
    }
    return Optional.empty();
  }

  /** Names the aggregates that the query still has, but in a type that their values are not of. */
  Optional<String> retyped() {
    List<String> changes = new ArrayList<>();
    for (Field old : removed()) {
      added().stream()
          .filter(old::isNamedAs)
          .forEach(
              now ->
                  changes.add(
                      "holds %s as %s, but the query now needs %s"
                          .formatted(
                              old.label(),
                              String.join(", ", old.types()),
                              String.join(", ", now.types()))));
    }
    return changes.isEmpty() ? Optional.empty() : Optional.of(String.join(", and ", changes));
  }

  List<Field> added() {
    return after.fields().stream().filter(field -> !before.fields().contains(field)).toList();
  }

  List<Field> removed() {
    return before.fields().stream().filter(field -> !after.fields().contains(field)).toList();
  }

  /** By the name of each table that cannot stay as it is. */
  Map<String, StateRewriter.Rewrite> rewrites(StateRewriter rewriter) {
    Map<String, StateRewriter.Rewrite> rewrites = new HashMap<>();
    for (String group : before.fields().stream().map(Field::group).distinct().toList()) {
      List<Place> stored = places(before, group);
      List<Place> wanted = places(after, group);
      if (!stored.equals(wanted)) {
        rewrites.putAll(
            rewriter.rewrites(group, wanted.stream().mapToInt(stored::indexOf).toArray()));
      }
    }
    // Rows that had no field at all must grow too.
    if (before.fields().isEmpty() && !after.fields().isEmpty()) {
      String group = after.fields().get(0).group();
      rewrites.putAll(
          rewriter.rewrites(group, places(after, group).stream().mapToInt(place -> -1).toArray()));
    }
    return rewrites;
  }

  static String labels(List<Field> fields) {
    return fields.stream().map(Field::label).collect(joining(", "));
  }

  private record Place(Field field, int part) {}

  private static List<Place> places(StateLayout layout, String group) {
    return layout.fields().stream()
        .filter(field -> field.group().equals(group))
        .flatMap(
            field ->
                IntStream.range(0, field.types().size()).mapToObj(part -> new Place(field, part)))
        .toList();
  }
}
