package dev.millrace.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.runtime.task.ShuffledTask;
import dev.millrace.internal.runtime.task.Task;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Plays {@link Scenario}s. docs/runtime.md says how to play one seed, or many more. */
class FaultSimulationTest {
  private static final int USUAL_SEEDS = 40;
  private static final long FIRST_SEED = Long.getLong("simulation.seed", 0);
  private static final long SEEDS =
      Long.getLong(
          "simulation.seeds", System.getProperty("simulation.seed") == null ? USUAL_SEEDS : 1);

  @TempDir Path scratch;

  @Test
  void outputIsTheModelsWhateverGoesWrong() {
    Set<String> endings = new TreeSet<>();
    for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
      for (SimulatedQuery query : SimulatedQuery.values()) {
        endings.addAll(play(query, seed, tasks -> {}).endings());
      }
    }
    if (SEEDS >= USUAL_SEEDS) {
      assertThat(endings)
          .as("the moments that the faults reached")
          .contains(
              "running: KILL between steps",
              "running: KILL after writing a log",
              "running: KILL after writing a manifest",
              "running: KILL before a commit",
              "running: KILL after a commit",
              "running: KILL after a deletion",
              "running: HICCUP after writing a manifest",
              "running: FULL_DISK before writing a log",
              "running: stopped",
              "recovering: KILL at a read",
              "recovering: KILL after writing a manifest",
              "recovering: CHECKPOINT_DAMAGED");
    }
  }

  @Test
  void aSeedRepeatsItsRun() {
    Scenario first = play(SimulatedQuery.OUTER_SELF_JOIN, 2, tasks -> {});
    Scenario again = play(SimulatedQuery.OUTER_SELF_JOIN, 2, tasks -> {});
    assertThat(again.endings()).isEqualTo(first.endings());
    assertThat(again.output()).isNotEmpty().isEqualTo(first.output());
  }

  @ParameterizedTest
  @EnumSource
  void brokenBarrierAlignmentIsCaught(SimulatedQuery query) {
    assertThatThrownBy(
            () ->
                LongStream.range(0, 20)
                    .forEach(seed -> play(query, seed, FaultSimulationTest::readPastBarriers)))
        .hasMessageContaining(query + " failed with seed")
        .hasMessageContaining("The output lacks");
  }

  private Scenario play(SimulatedQuery query, long seed, Consumer<List<Task>> afterStep) {
    try (Scenario scenario = new Scenario(query, seed, scratch, afterStep)) {
      scenario.play();
      return scenario;
    }
  }

  /** Makes tasks go on reading a ring whose barrier has come, while they wait for the others. */
  private static void readPastBarriers(List<Task> tasks) {
    try {
      for (Task task : tasks) {
        if (task instanceof ShuffledTask) {
          for (Object inlet : (List<?>) field(task, "inlets").get(task)) {
            field(inlet, "atBarrier").setBoolean(inlet, false);
          }
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("ShuffledTask no longer aligns barriers with these fields", e);
    }
  }

  private static Field field(Object owner, String name) throws NoSuchFieldException {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
