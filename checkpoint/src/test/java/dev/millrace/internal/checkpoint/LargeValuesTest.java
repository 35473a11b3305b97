package dev.millrace.internal.checkpoint;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.state.StateTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeValuesTest {
  private static final int[] LENGTHS = {0, 1, 2_044, 2_045, 1 << 20, 5 << 20};
  private static final Map<String, String> LAYOUTS = Map.of("blobs", "bytes");

  @TempDir Path directory;

  /** Each round gives every key another length, and restarts with another number of tasks. */
  @Test
  void valuesFromBytesToMegabytesSurviveMergesAndRestarts() {
    for (int round = 0; round < 5; round++) {
      try (CheckpointStore store = CheckpointStore.open(directory)) {
        store.recover(LAYOUTS);
        List<TaskState> tasks = store.openStates("blobs", 1 + round % 3);
        for (int i = 0; i < LENGTHS.length; i++) {
          Bytes key = Bytes.of(new byte[] {(byte) i});
          int group = KeyGroups.of(key);
          StateTable table = tasks.get(KeyGroups.owner(group, tasks.size())).table("values");
          if (round > 0) {
            assertThat(requireNonNull(table.get(group, key)).contentEquals(value(round - 1, i)))
                .as("key %d in round %d", i, round)
                .isTrue();
          }
          table.put(group, key, value(round, i));
        }
        store.publish(
            new Checkpoint(store.nextId(), Map.of(), Map.of()),
            tasks.stream().map(TaskState::seal).toList());
        tasks.forEach(TaskState::close);
      }
    }
  }

  private static Bytes value(int round, int key) {
    byte[] value = new byte[LENGTHS[(round + key) % LENGTHS.length]];
    new SplittableRandom(round * 100L + key).nextBytes(value);
    return Bytes.of(value);
  }
}
