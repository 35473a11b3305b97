package dev.millrace.internal.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.state.StateTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointStoreTest {
  private static final Map<String, String> LAYOUTS = Map.of("counts", "v1");
  private static final Bytes KEY = Bytes.utf8("key");

  @TempDir Path directory;

  @Test
  void keepsTheFlowsIdPositionsAndWatermarks() {
    Checkpoint checkpoint =
        new Checkpoint(0, Map.of("événements", Map.of("in-0", "12")), Map.of("in", Long.MIN_VALUE));
    UUID flowId;
    try (CheckpointStore store = CheckpointStore.open(directory.resolve("a/b"))) {
      assertThat(store.recover(LAYOUTS)).isEmpty();
      flowId = store.flowId();
      store.publish(checkpoint, List.of());
    }
    try (CheckpointStore store = CheckpointStore.open(directory.resolve("a/b"))) {
      assertThat(store.recover(LAYOUTS)).contains(checkpoint);
      assertThat(store.flowId()).isEqualTo(flowId);
      assertThat(store.nextId()).isEqualTo(1);
    }
  }

  @Test
  void withNoLocationStateLastsOnlyForTheRun() {
    try (CheckpointStore store = CheckpointStore.open(null)) {
      store.recover(LAYOUTS);
      try (TaskState state = store.openState("counts", 0, 1)) {
        state.table("t").put(1, KEY, KEY);
        publish(store, state);
        assertThat(state.table("t").get(1, KEY)).hasToString("key");
      }
      assertThat(store.recover(LAYOUTS)).isEmpty();
    }
  }

  @Test
  void aSecondRunIsRefusedUntilTheFirstEnds() {
    try (CheckpointStore first = CheckpointStore.open(directory)) {
      assertThatThrownBy(() -> CheckpointStore.open(directory.resolve(".")))
          .hasMessageContainingAll("CHECKPOINT_IN_USE", directory.toString());
      assertThat(first.recover(LAYOUTS)).isEmpty();
    }
    assertThat(storedValue()).isNull();
  }

  @Test
  void aFileInPlaceOfTheDirectoryIsNamed() throws IOException {
    Path file = Files.createFile(directory.resolve("file"));
    assertThatThrownBy(() -> CheckpointStore.open(file))
        .hasMessageContainingAll("CHECKPOINT_IO", file + ": a file is in the way");
  }

  @Test
  void stateIsNeitherMisreadNorDropped() {
    save("1");
    try (CheckpointStore store = CheckpointStore.open(directory)) {
      assertThatThrownBy(() -> store.recover(Map.of("counts", "v2")))
          .hasMessageContainingAll("STATE_SCHEMA_NOT_COMPATIBLE", "`counts`", "`v1`", "`v2`");
      assertThatThrownBy(() -> store.recover(Map.of("sums", "v1")))
          .hasMessageContainingAll("`counts`", "no longer has it");
      assertThat(store.recover(Map.of("counts", "v1", "sums", "v1"))).isPresent();
    }
    assertThat(storedValue()).isEqualTo("1");
  }

  @Test
  void everyFlippedOrMissingByteIsFound() throws IOException {
    save("1");
    for (Path file : List.of(files("state").get(0), files("checkpoints").get(0))) {
      byte[] good = Files.readAllBytes(file);
      try (CheckpointStore store = CheckpointStore.open(directory)) {
        for (int i = 0; i < good.length; i++) {
          byte[] flipped = good.clone();
          flipped[i] ^= 1;
          for (byte[] bad : List.of(flipped, Arrays.copyOf(good, i))) {
            Files.write(file, bad);
            assertThatThrownBy(() -> store.recover(LAYOUTS))
                .hasMessageContainingAll("CHECKPOINT_DAMAGED", file.toString());
          }
        }
      }
      Files.write(file, good);
    }
    assertThat(storedValue()).isEqualTo("1");
  }

  @Test
  void aDamagedCheckpointGivesWayToTheOneBefore() throws IOException {
    save("1");
    List<Path> firstLogs = files("state");
    save("2");
    Files.delete(
        files("state").stream().filter(file -> !firstLogs.contains(file)).findAny().orElseThrow());
    assertThat(storedValue()).isEqualTo("1");
    save("3");
    assertThat(storedValue()).isEqualTo("3");
  }

  @Test
  void aNewerFormatIsRefusedUntouched() throws IOException {
    save("1");
    save("2");
    Path manifest = files("checkpoints").get(1);
    String newer = Files.readString(manifest).replace("\"formatVersion\":1", "\"formatVersion\":2");
    Files.writeString(manifest, newer);
    assertThatThrownBy(this::storedValue)
        .hasMessageContainingAll("CHECKPOINT_TOO_NEW", manifest.toString(), "format 2");
    assertThat(manifest).hasContent(newer);
  }

  @Test
  void nothingIsPublishedOnTopOfLostChanges() {
    FaultyStorage storage = new FaultyStorage(directory);
    try (CheckpointStore store = DurableStore.open(storage)) {
      store.recover(LAYOUTS);
      try (TaskState state = store.openState("counts", 0, 1)) {
        state.table("t").put(1, KEY, KEY);
        storage.failAfter(0, false);
        assertThatThrownBy(() -> publish(store, state)).hasMessageContaining("No space left");
        assertThatThrownBy(() -> publish(store, state)).hasMessageContaining("No space left");
      }
      assertThat(store.recover(LAYOUTS)).isEmpty();
    }
  }

  @Test
  void diskUseFollowsTheStateAndACheckpointWhatChanged() throws IOException {
    Bytes value = Bytes.of(new byte[1000]);
    try (CheckpointStore store = CheckpointStore.open(directory)) {
      store.recover(LAYOUTS);
      try (TaskState state = store.openState("counts", 0, 1)) {
        StateTable table = state.table("t");
        IntStream.range(0, 1000).forEach(group -> table.put(group, KEY, value));
        publish(store, state);
        long full = storedBytes();
        table.put(7, KEY, value);
        publish(store, state);
        assertThat(storedBytes() - full).isBetween(1000L, 1100L);

        for (int round = 0; round < 25; round++) {
          IntStream.range(0, 1000).forEach(group -> table.put(group, KEY, value));
          publish(store, state);
          assertThat(storedBytes()).isLessThan(9 * full);
        }
        IntStream.range(0, 1000).forEach(group -> table.remove(group, KEY));
        for (int round = 0; round < 4; round++) {
          publish(store, state);
        }
        assertThat(storedBytes()).isLessThan(100);
        assertThat(files("checkpoints")).hasSize(3);
      }
    }
  }

  private void save(String value) {
    try (CheckpointStore store = CheckpointStore.open(directory)) {
      store.recover(LAYOUTS);
      try (TaskState state = store.openState("counts", 0, 1)) {
        state.table("t").put(1, KEY, Bytes.utf8(value));
        publish(store, state);
      }
    }
  }

  private String storedValue() {
    try (CheckpointStore store = CheckpointStore.open(directory)) {
      store.recover(LAYOUTS);
      try (TaskState state = store.openState("counts", 0, 1)) {
        return Objects.toString(state.table("t").get(1, KEY), null);
      }
    }
  }

  private static void publish(CheckpointStore store, TaskState state) {
    store.publish(new Checkpoint(store.nextId(), Map.of(), Map.of()), List.of(state.seal()));
  }

  private long storedBytes() throws IOException {
    return files("state").stream().mapToLong(file -> file.toFile().length()).sum();
  }

  private List<Path> files(String folder) throws IOException {
    try (Stream<Path> files = Files.list(directory.resolve(folder))) {
      return files.sorted().toList();
    }
  }
}
