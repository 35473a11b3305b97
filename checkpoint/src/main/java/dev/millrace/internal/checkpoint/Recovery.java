package dev.millrace.internal.checkpoint;

import dev.millrace.internal.changelog.DamagedFileException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Chooses the checkpoint to start from. */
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
            found -> LOG.warn("{}. The newest intact checkpoint is {}.", found.getMessage(), id));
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
}
