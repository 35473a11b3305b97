package dev.millrace.internal.checkpoint;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.checkpoint.Manifest.State;
import dev.millrace.internal.checkpoint.Manifest.Table;
import dev.millrace.internal.checkpoint.StateRewriter.Rewrite;
import dev.millrace.internal.checkpoint.WantedStates.Wanted;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries the states of a checkpoint over to a query that may have changed since. */
final class Evolution {
  private static final Logger LOG = LoggerFactory.getLogger(Evolution.class);

  private final Map<String, State> stored;
  private final WantedStates wanted;
  private final String location;

  /** The stored name of each state that is kept, by its new name. */
  private final Map<String, String> kept = new HashMap<>();

  private final List<String> misfits = new ArrayList<>();

  /** Writes nothing. Refuses to misread a stored entry, or to discard one unasked. */
  Evolution(Map<String, State> stored, WantedStates wanted, String location) {
    this.stored = stored;
    this.wanted = wanted;
    this.location = location;
    Map<String, StateLayout> layouts = new TreeMap<>();
    stored.forEach((name, state) -> layouts.put(name, state.layout()));
    Map<String, String> heirs = StateMatcher.match(layouts, wanted.states());
    List<Wanted> newcomers =
        wanted.states().stream().filter(state -> !heirs.containsValue(state.name())).toList();
    layouts.forEach(
        (name, layout) ->
            wanted.states().stream()
                .filter(state -> state.name().equals(heirs.get(name)))
                .findAny()
                .ifPresentOrElse(
                    heir -> judge(name, heir), () -> misfit(name, whyOrphaned(layout, newcomers))));
    if (!misfits.isEmpty() && !wanted.reset()) {
      throw new MillraceException(
          "STATE_SCHEMA_NOT_COMPATIBLE",
          ("The query no longer fits the checkpoint in %s. %s. Undo that change, or run once with `--reset-state` (`resetState` in the API),"
                  + " which discards only what does not fit and keeps the offsets.")
              .formatted(location, String.join(". ", misfits)));
    }
  }

  /** The states that the flow starts with. Tables whose rows change are written anew. */
  Map<String, State> states(TableRewriter tables) throws IOException {
    misfits.forEach(misfit -> LOG.warn("{}. That is discarded, as asked ({}).", misfit, location));
    Map<String, State> states = new HashMap<>();
    for (Wanted state : wanted.states()) {
      String storedName = kept.get(state.name());
      if (storedName == null && !stored.isEmpty()) {
        LOG.info("The state `{}` in {} starts empty.", state.name(), location);
      }
      states.put(
          state.name(),
          new State(
              state.layout(),
              storedName == null ? Map.of() : carry(state(storedName), state, tables)));
    }
    return states;
  }

  /** The checkpoint with each operator's watermark under its new name, and no other operator's. */
  Checkpoint renamed(Checkpoint checkpoint) {
    Map<String, Long> watermarks = new TreeMap<>(checkpoint.watermarks());
    stored.keySet().forEach(name -> watermarks.remove(Checkpoint.watermarkOf(name)));
    kept.forEach(
        (name, storedName) -> {
          Long micros = checkpoint.watermarks().get(Checkpoint.watermarkOf(storedName));
          if (micros != null) {
            watermarks.put(Checkpoint.watermarkOf(name), micros);
          }
        });
    return new Checkpoint(
        checkpoint.id(), checkpoint.positions(), watermarks, checkpoint.fallbackId());
  }

  private void judge(String name, Wanted heir) {
    LayoutChange change = new LayoutChange(state(name).layout(), heir.layout());
    Optional<String> obstacle = change.obstacle();
    if (obstacle.isEmpty()) {
      kept.put(heir.name(), name);
    }
    obstacle.or(change::retyped).ifPresent(reason -> misfit(name, reason));
  }

  private void misfit(String name, String reason) {
    if (state(name).tables().values().stream().anyMatch(table -> table.entries() > 0)) {
      misfits.add("The state `" + name + "` " + reason);
    }
  }

  private static String whyOrphaned(StateLayout layout, List<Wanted> newcomers) {
    for (Wanted newcomer : newcomers) {
      StateLayout other = newcomer.layout();
      if (other.meaning().equals(layout.meaning())) {
        return Collections.disjoint(layout.sources(), other.sources())
            ? "was built from %s, but the query now reads %s"
                .formatted(layout.sources(), other.sources())
            : "cannot be told apart from its likes, since several of them changed at once (change one at a time)";
      }
    }
    return "is stored, but the query no longer has it"
        + (newcomers.isEmpty()
            ? ""
            : newcomers.stream()
                .map(Wanted::name)
                .collect(joining("`, `", ", and has the new `", "`")));
  }

  private Map<String, Table> carry(State old, Wanted heir, TableRewriter rewriter)
      throws IOException {
    LayoutChange change = new LayoutChange(old.layout(), heir.layout());
    if (!change.removed().isEmpty()) {
      LOG.warn(
          "The state `{}` in {} drops what it held of {}.",
          heir.name(),
          location,
          LayoutChange.labels(change.removed()));
    }
    if (!change.added().isEmpty()) {
      LOG.warn(
          "In the state `{}` in {}, {} starts empty, and covers only rows from now on.",
          heir.name(),
          location,
          LayoutChange.labels(change.added()));
    }
    Map<String, Rewrite> rewrites = change.rewrites(heir.rewriter());
    Map<String, Table> tables = new HashMap<>();
    for (Map.Entry<String, Table> table : old.tables().entrySet()) {
      Rewrite rewrite = rewrites.get(TaskState.givenName(table.getKey()));
      if (rewrite == null) {
        tables.put(table.getKey(), table.getValue());
      } else if (!rewrite.equals(Rewrite.DROP)) {
        tables.put(table.getKey(), rewriter.rewrite(table.getValue(), rewrite));
      }
    }
    return tables;
  }

  private State state(String name) {
    return requireNonNull(stored.get(name));
  }
}
