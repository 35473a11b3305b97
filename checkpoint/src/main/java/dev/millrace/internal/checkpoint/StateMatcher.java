package dev.millrace.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.checkpoint.WantedStates.Wanted;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/**
 * Finds the stored state of each operator of an edited query. Names are no help, since an operator
 * that is added changes those of its likes. A pair is made only if neither has a rival.
 */
final class StateMatcher {
  private static final BiPredicate<StateLayout, StateLayout> SOURCES =
      (a, b) -> a.sources().equals(b.sources());
  private static final BiPredicate<StateLayout, StateLayout> LINEAGE =
      SOURCES.and((a, b) -> a.lineage().equals(b.lineage()));
  private static final BiPredicate<StateLayout, StateLayout> A_SOURCE =
      SOURCES.or((a, b) -> !Collections.disjoint(a.sources(), b.sources()));
  private static final BiPredicate<StateLayout, StateLayout> FORMAT =
      (a, b) -> a.format().equals(b.format());
  private static final BiPredicate<StateLayout, StateLayout> A_FIELD =
      FORMAT.and((a, b) -> !Collections.disjoint(a.fields(), b.fields()));

  /** The strongest evidence first. */
  private static final List<BiPredicate<StateLayout, StateLayout>> LIKENESSES =
      List.of(
          LINEAGE.and(A_FIELD),
          SOURCES.and(StateLayout::readsAs),
          SOURCES.and(A_FIELD),
          A_SOURCE.and(StateLayout::readsAs),
          A_SOURCE.and(A_FIELD),
          LINEAGE.and(FORMAT),
          LINEAGE,
          SOURCES,
          A_SOURCE);

  private final Map<String, StateLayout> stored;
  private final Map<String, StateLayout> wanted = new TreeMap<>();
  private final Map<String, String> pairs = new TreeMap<>();

  private StateMatcher(Map<String, StateLayout> stored, List<Wanted> states) {
    this.stored = new TreeMap<>(stored);
    states.forEach(state -> wanted.put(state.name(), state.layout()));
  }

  /** The new name of each stored state that still has its operator. */
  static Map<String, String> match(Map<String, StateLayout> stored, List<Wanted> states) {
    StateMatcher matcher = new StateMatcher(stored, states);
    matcher.pairTwins();
    boolean found = true;
    while (found) {
      found = LIKENESSES.stream().anyMatch(matcher::pairOne);
    }
    return matcher.pairs;
  }

  /** Operators that differ in nothing hold the same, so any of them will do. */
  private void pairTwins() {
    for (String name : List.copyOf(stored.keySet())) {
      alike(requireNonNull(stored.get(name)), wanted, StateLayout::equals).stream()
          .findFirst()
          .ifPresent(twin -> pair(name, twin));
    }
  }

  private boolean pairOne(BiPredicate<StateLayout, StateLayout> likeness) {
    for (Map.Entry<String, StateLayout> state : stored.entrySet()) {
      List<String> heirs = alike(state.getValue(), wanted, likeness);
      if (heirs.size() == 1
          && alike(requireNonNull(wanted.get(heirs.get(0))), stored, likeness).size() == 1) {
        pair(state.getKey(), heirs.get(0));
        return true;
      }
    }
    return false;
  }

  private void pair(String storedName, String wantedName) {
    stored.remove(storedName);
    wanted.remove(wantedName);
    pairs.put(storedName, wantedName);
  }

  private static List<String> alike(
      StateLayout layout,
      Map<String, StateLayout> others,
      BiPredicate<StateLayout, StateLayout> likeness) {
    return others.entrySet().stream()
        .filter(
            other ->
                layout.meaning().equals(other.getValue().meaning())
                    && likeness.test(layout, other.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }
}
