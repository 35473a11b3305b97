package dev.millrace.internal.checkpoint;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.changelog.DamagedFileException;
import dev.millrace.internal.checkpoint.Manifest.State;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Chooses the checkpoint to start from, and checks that the flow fits it. */
final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

  private Recovery() {}

  static Optional<Manifest> choose(CheckpointFiles files, List<Long> ids, StartFrom start)
      throws IOException {
    if (start instanceof StartFrom.Exactly exactly) {
      refuseNewerFormat(files, ids);
      files.requireKept(exactly.id(), ids);
      return Optional.of(files.readVerified(exactly.id()));
    }
    return newestGood(files, ids);
  }

  /** What a newer Millrace wrote must not be superseded either. */
  private static void refuseNewerFormat(CheckpointFiles files, List<Long> ids) throws IOException {
    for (long id : ids) {
      try {
        files.read(id);
      } catch (DamagedFileException e) {
        LOG.debug("{}", e.getMessage());
      }
    }
  }

  /** An older checkpoint is as exact as a newer one; more output is repeated after it. */
  private static Optional<Manifest> newestGood(CheckpointFiles files, List<Long> ids)
      throws IOException {
    List<DamagedFileException> damage = new ArrayList<>();
    for (long id : ids) {
      try {
        Manifest manifest = files.readVerified(id);
        damage.forEach(
            found ->
                LOG.warn(
                    "{}. Starting from the older checkpoint {}, so some output will be repeated.",
                    found.getMessage(),
                    id));
        return Optional.of(manifest);
      } catch (DamagedFileException e) {
        damage.add(e);
      }
    }
    if (!damage.isEmpty()) {
      throw damage.get(0);
    }
    return Optional.empty();
  }

  /** The states that the flow starts with. Refuses to drop or misread a stored entry. */
  static Map<String, State> fit(
      Map<String, State> stored, Map<String, String> layouts, String location) {
    Map<String, State> states = new HashMap<>();
    layouts.forEach((name, layout) -> states.put(name, new State(layout, Map.of())));
    stored.forEach(
        (name, state) -> {
          String layout = layouts.get(name);
          if (state.layout().equals(layout)) {
            states.put(name, state);
          } else if (state.tables().values().stream().anyMatch(table -> table.entries() > 0)) {
            String change =
                layout == null
                    ? "the query no longer has it"
                    : "the query now needs `" + layout + "`";
            throw new MillraceException(
                "STATE_SCHEMA_NOT_COMPATIBLE",
                "The checkpoint in %s holds the state `%s` as `%s`, but %s. Undo that change, or start with no state: use another checkpoint location, or delete this one."
                    .formatted(location, name, state.layout(), change));
          }
        });
    return states;
  }
}
