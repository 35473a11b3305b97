package dev.millrace.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.io.TransientFault;
import dev.millrace.internal.physical.FlowPlan;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointSimulationTest {
  private final Topic topic = new Topic(3);
  private final Results results = new Results();
  @TempDir Path directory;

  private TestPlan counting() {
    return new TestPlan(topic, results).through(TestOperators.count("counts")).storedIn(directory);
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void countsStayExactThroughCrashesAndRescaling(long seed) {
    Random random = new Random(seed);
    Map<String, Long> expected = new HashMap<>();
    // The second count shows a row that the first one emitted twice or never.
    TestPlan plan =
        counting()
            .through(TestOperators.count("first"), TestOperators.count("second"))
            .checkpointEvery(Duration.ofSeconds(1));
    for (int run = 0; run < 5; run++) {
      try (Simulation flow =
          new Simulation(
              plan.tasks(1 + random.nextInt(4), 1 + random.nextInt(3)).build(),
              random.nextLong())) {
        for (int burst = 0; burst < 30; burst++) {
          for (int i = random.nextInt(30); i > 0; i--) {
            String key = "card-" + random.nextInt(40);
            topic.send(random.nextInt(3), key);
            expected.merge(key, 1L, Long::sum);
          }
          flow.stepAtRandom(random.nextInt(120));
          flow.tick(Duration.ofMillis(random.nextInt(300)));
        }
      }
    }
    assertThat(topic.committed().values())
        .as("positions to restore")
        .doesNotContain("0")
        .hasSize(3);
    try (Simulation flow = new Simulation(plan.bounded().build(), seed)) {
      flow.settle();
      assertThat(flow.isFinished()).isTrue();
    }
    assertThat(results.latest()).isEqualTo(expected);
  }

  @Test
  void checkpointsOnTheIntervalAndAtAStop() {
    try (Simulation flow = new Simulation(counting().build(), 1)) {
      topic.send(0, "a");
      flow.pass(Duration.ofMinutes(4));
      assertThat(topic.committed()).containsEntry("0", "0");
      assertThat(flow.report().batchId()).isZero();

      flow.pass(Duration.ofMinutes(1));
      assertThat(topic.committed()).containsEntry("0", "1");
      assertThat(flow.report().batchId()).isEqualTo(1);

      topic.send(0, "a");
      flow.settle();
      flow.stop();
    }
    topic.send(1, "a");
    try (Simulation flow = new Simulation(counting().build(), 1)) {
      flow.settle();
    }
    assertThat(results.lines()).containsExactly("a=1", "a=2", "a=3");
  }

  @Test
  void latestMeansTheSameAfterACrash() {
    topic.startingAtLatest().send(0, "before");
    try (Simulation flow = new Simulation(counting().build(), 1)) {
      flow.settle();
    }
    topic.send(0, "while down");
    try (Simulation flow = new Simulation(counting().build(), 1)) {
      flow.settle();
    }
    assertThat(results.lines()).containsExactly("while down=1");
  }

  @Test
  void noCheckpointPassesARowThatTheSinkHasNotAcknowledged() {
    try (Simulation flow = new Simulation(counting().build(), 1)) {
      flow.settle();
      CompletableFuture<Void> acknowledgement = new CompletableFuture<>();
      results.acknowledgeWith(acknowledgement);
      topic.send(0, "a");
      CompletableFuture<Void> drained = flow.requests().drain();
      flow.pass(Duration.ofMinutes(6));
      assertThat(drained).isNotDone();

      acknowledgement.completeExceptionally(new TransientFault("LOST", "The row was lost.", null));
      assertThatThrownBy(flow::settle).isInstanceOf(TransientFault.class);
      assertThat(topic.committed()).containsEntry("0", "0");
    }
  }

  @Test
  void aStopGivesUpOnASinkThatNeverAcknowledges() {
    try (Simulation flow = new Simulation(counting().build(), 1)) {
      flow.settle();
      results.acknowledgeWith(new CompletableFuture<>());
      flow.requests().stop();
      assertThatThrownBy(() -> flow.pass(Duration.ofSeconds(31)))
          .hasMessageContaining("STOP_TIMED_OUT");
    }
  }

  @Test
  void aFullRingHoldsTheSourceBackAndLosesNothing() {
    try (Simulation flow = new Simulation(counting().tasks(1, 1).build(), 1)) {
      flow.settle();
      flow.pause(task -> task == 1);
      IntStream.range(0, 5_000).forEach(i -> topic.send(0, "a"));
      flow.pass(TestPlan.PROGRESS_INTERVAL);
      flow.pass(Duration.ofSeconds(1)); // The report goes out without the task that is stuck.
      assertThat(flow.reports())
          .singleElement()
          .satisfies(report -> assertThat(report.numInputRows()).isBetween(1L, 1_000L));

      flow.pause(task -> false);
      flow.settle();
      assertThat(results.rows())
          .extracting(row -> row.getLong(1))
          .isEqualTo(LongStream.rangeClosed(1, 5_000).boxed().toList());
    }
  }

  @Test
  void aTimerSurvivesARestartAndFiresWithoutInput() {
    FlowPlan plan = counting().through(TestOperators.remind(Duration.ofSeconds(2))).build();
    try (Simulation flow = new Simulation(plan, 1)) {
      topic.send(0, "a");
      flow.settle();
      flow.stop();
    }
    try (Simulation flow = new Simulation(plan, 1)) {
      flow.pass(Duration.ofMillis(1_999));
      assertThat(results.lines()).containsExactly("a=0");
      flow.pass(Duration.ofMillis(1));
      assertThat(results.lines()).containsExactly("a=0", "a=1");
    }
  }
}
