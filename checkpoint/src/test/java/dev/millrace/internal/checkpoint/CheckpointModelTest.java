package dev.millrace.internal.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.state.CacheBudget;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.state.TimerQueue;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random changes, checkpoints, storage faults, crashes and rescaling, against plain collections.
 */
class CheckpointModelTest {
  private static final int KEYS = 1500;

  private record Model(Map<String, String> table, Set<String> timers) {
    Model copy() {
      return new Model(new HashMap<>(table), new HashSet<>(timers));
    }
  }

  @TempDir Path directory;
  private final Map<Long, Model> attempted = new HashMap<>();
  private long lastPublished = -1;

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void everyRecoveryGivesExactlyTheCheckpointsState(long seed) {
    Random random = new Random(seed);
    for (int run = 0; run < 6; run++) {
      FaultyStorage storage = new FaultyStorage(directory);
      try (CheckpointStore store =
          new DurableStore(
              storage,
              Executors.newFixedThreadPool(2),
              tasks -> new Buffers(4096, new CacheBudget(1 << 14), 1024))) {
        for (int restart = 0; restart < 2; restart++) {
          storage.failAfter(-1, false);
          long id = store.recover(Map.of("s", "v1")).map(Checkpoint::id).orElse(-1L);
          assertThat(id).isGreaterThanOrEqualTo(lastPublished);
          Model model =
              id < 0 ? new Model(new HashMap<>(), new HashSet<>()) : attempted.get(id).copy();
          int count = 1 + random.nextInt(4);
          assertThat(drain(open(store, 1 + random.nextInt(4)))).isEqualTo(model);
          List<TaskState> tasks = open(store, count);
          storage.failAfter(random.nextInt(12), random.nextBoolean());
          work(random, store, tasks, model);
          tasks.forEach(TaskState::close);
        }
      }
    }
    assertThat(lastPublished).isGreaterThan(5);
  }

  private void work(Random random, CheckpointStore store, List<TaskState> tasks, Model model) {
    for (int round = 0; round < 3; round++) {
      change(random, tasks, model);
      long id = store.nextId();
      attempted.put(id, model.copy());
      List<SealedState> sealed = tasks.stream().map(TaskState::seal).toList();
      change(random, tasks, model); // Rows keep flowing, and must stay out of this checkpoint.
      try {
        store.publish(new Checkpoint(id, Map.of(), Map.of()), sealed);
        lastPublished = id;
      } catch (MillraceException e) {
        assertThat(e.getErrorClass()).isEqualTo("CHECKPOINT_IO");
        return;
      }
    }
  }

  private static void change(Random random, List<TaskState> tasks, Model model) {
    for (int i = random.nextInt(900); i > 0; i--) {
      String name = "key" + random.nextInt(KEYS);
      Bytes key = Bytes.utf8(name);
      int group = KeyGroups.of(key);
      TaskState task = tasks.get(KeyGroups.owner(group, tasks.size()));
      int time = random.nextInt(2);
      switch (random.nextInt(5)) {
        case 0 -> {
          task.table("t").remove(group, key);
          model.table().remove(name);
        }
        case 1 -> {
          task.timers("t").register(group, time, key);
          model.timers().add(time + name);
        }
        case 2 -> {
          task.timers("t").delete(group, time, key);
          model.timers().remove(time + name);
        }
        default -> {
          String value =
              Integer.toString(random.nextInt())
                  .repeat(random.nextInt(100) == 0 ? 300 : random.nextInt(3));
          task.table("t").put(group, key, Bytes.utf8(value));
          model.table().put(name, value);
        }
      }
    }
  }

  private static List<TaskState> open(CheckpointStore store, int count) {
    return IntStream.range(0, count).mapToObj(task -> store.openState("s", task, count)).toList();
  }

  private static Model drain(List<TaskState> tasks) {
    Model found = new Model(new HashMap<>(), new HashSet<>());
    for (TaskState task : tasks) {
      task.table("t")
          .forEach(
              (group, key, value) -> {
                assertThat(tasks.get(KeyGroups.owner(KeyGroups.of(key), tasks.size())))
                    .isSameAs(task);
                found.table().put(key.toString(), value.toString());
              });
      for (TimerQueue timers = task.timers("t"); timers.size() > 0; ) {
        found.timers().add(timers.nextTime() + timers.poll().toString());
      }
      task.close();
    }
    assertThat(tasks.stream().mapToLong(TaskState::entries).sum()).isEqualTo(found.table().size());
    return found;
  }
}
