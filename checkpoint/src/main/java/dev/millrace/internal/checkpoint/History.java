package dev.millrace.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.changelog.Background;
import dev.millrace.internal.changelog.DamagedFileException;
import dev.millrace.internal.changelog.LogMerger;
import dev.millrace.internal.state.KeyGroupRange;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.storage.LocalStorage;
import dev.millrace.internal.storage.Location;
import dev.millrace.internal.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.agrona.CloseHelper;
import org.agrona.IoUtil;
import org.jspecify.annotations.Nullable;

/** Reads a location's checkpoints. It writes and locks nothing, so the flow may be running. */
public final class History implements AutoCloseable {
  private static final int ATTEMPTS = 5;

  /** How many bytes of entries a slice aims at; they take several times that on the heap. */
  private static final long SLICE_BYTES = 8L << 20;

  /**
   * A kept checkpoint.
   *
   * @param facts null if its manifest is damaged
   */
  public record Entry(long id, @Nullable Facts facts, @Nullable String damage) {}

  /** What a manifest says. */
  public record Facts(
      String createdAt, Checkpoint checkpoint, long fileBytes, List<StateFacts> states) {}

  /** One operator's state; the entries are those of all its tables and timers. */
  public record StateFacts(String name, String layout, long entries, long bytes) {}

  private final Storage storage;
  private final CheckpointFiles files;

  public History(Location location) {
    storage = location.open();
    files = new CheckpointFiles(storage);
  }

  /** Newest first. Without {@code verify}, only damage to a manifest is found. */
  public List<Entry> list(boolean verify) {
    return whilePruned(
        () -> {
          List<Entry> entries = new ArrayList<>();
          for (long id : files.catalog().ids()) {
            entry(id, verify).ifPresent(entries::add);
          }
          return entries.isEmpty() && !files.catalog().ids().isEmpty() ? null : entries;
        });
  }

  /**
   * Hands over a state in slices of whole key groups.
   *
   * @param id empty for the newest checkpoint
   * @param choice picks one of the names of the checkpoint's states
   * @param reader is given the state's contents, and then each slice
   */
  public void read(
      OptionalLong id,
      Function<List<String>, String> choice,
      Function<Map<String, String>, Consumer<StateSlice>> reader) {
    try {
      // A running flow deletes old logs, and would not wait for a slow reader.
      Path folder = Files.createTempDirectory("millrace-state-");
      try {
        Copy copy = whilePruned(() -> copy(id, choice, folder));
        readSlices(
            copy.state(),
            new CheckpointFiles(new LocalStorage(folder)),
            reader.apply(copy.contents()));
      } finally {
        IoUtil.delete(folder.toFile(), true);
      }
    } catch (IOException e) {
      throw Background.failure(storage.describe(""), e);
    }
  }

  @Override
  public void close() {
    CloseHelper.quietClose(storage);
  }

  private record Copy(Manifest.State state, Map<String, String> contents) {}

  /** A read that gives null if what it wanted was pruned meanwhile. */
  private interface Attempt<T> {
    @Nullable T run() throws IOException;
  }

  private <T> T whilePruned(Attempt<T> attempt) {
    try {
      for (int i = 0; i < ATTEMPTS; i++) {
        T result = attempt.run();
        if (result != null) {
          return result;
        }
      }
    } catch (IOException e) {
      throw Background.failure(storage.describe(""), e);
    }
    throw new MillraceException(
        "CHECKPOINT_NOT_FOUND",
        "The flow deletes its checkpoints in %s faster than they can be read. Raise `millrace.checkpoint.keep`."
            .formatted(storage.describe("")));
  }

  private Optional<Entry> entry(long id, boolean verify) throws IOException {
    Facts facts = null;
    try {
      Manifest manifest = files.read(id);
      facts = facts(manifest);
      if (verify) {
        files.readVerified(id);
      }
      return Optional.of(new Entry(id, facts, null));
    } catch (DamagedFileException | NoSuchFileException e) {
      return isKept(id) ? Optional.of(new Entry(id, facts, e.getMessage())) : Optional.empty();
    }
  }

  private static Facts facts(Manifest manifest) {
    List<StateFacts> states = new ArrayList<>();
    new TreeMap<>(manifest.states())
        .forEach(
            (name, state) ->
                states.add(
                    new StateFacts(
                        name,
                        state.layout().format(),
                        sum(state, Manifest.Table::entries),
                        sum(state, Manifest.Table::bytes))));
    return new Facts(
        manifest.createdAt(),
        manifest.checkpoint(),
        manifest.files().stream().mapToLong(Manifest.LogFile::bytes).sum(),
        states);
  }

  private static long sum(Manifest.State state, ToLongFunction<Manifest.Table> figure) {
    return state.tables().values().stream().mapToLong(figure).sum();
  }

  private boolean isKept(long id) throws IOException {
    return files.catalog().ids().contains(id);
  }

  private @Nullable Copy copy(
      OptionalLong wanted, Function<List<String>, String> choice, Path folder) throws IOException {
    List<Long> ids = files.catalog().ids();
    long id = wanted.orElse(ids.isEmpty() ? 0 : ids.get(0));
    files.requireKept(id, ids);
    try {
      Manifest manifest = files.read(id);
      String name = choice.apply(manifest.states().keySet().stream().sorted().toList());
      Manifest.State state = requireNonNull(manifest.states().get(name));
      for (Manifest.Table table : state.tables().values()) {
        for (Manifest.LogFile log : table.logs()) {
          Path target = folder.resolve(log.name());
          Files.createDirectories(requireNonNull(target.getParent()));
          try (OutputStream output = Files.newOutputStream(target)) {
            files.copyVerified(log, output);
          }
        }
      }
      return new Copy(state, manifest.contents().getOrDefault(name, Map.of()));
    } catch (DamagedFileException | NoSuchFileException e) {
      if (isKept(id)) {
        throw e;
      }
      return null;
    }
  }

  private static void readSlices(
      Manifest.State state, CheckpointFiles copies, Consumer<StateSlice> reader)
      throws IOException {
    int slices =
        (int) Math.min(KeyGroups.COUNT, 1 + sum(state, Manifest.Table::bytes) / SLICE_BYTES);
    for (int i = 0; i < slices; i++) {
      StateSlice slice = new StateSlice();
      for (Map.Entry<String, Manifest.Table> table : state.tables().entrySet()) {
        new LogMerger()
            .read(
                copies.logs(table.getValue().logs()),
                KeyGroupRange.ofTask(i, slices),
                (key, value) -> slice.add(table.getKey(), key, value));
      }
      reader.accept(slice);
    }
  }
}
