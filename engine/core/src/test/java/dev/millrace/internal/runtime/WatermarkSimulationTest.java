package dev.millrace.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.physical.FlowPlan;
import dev.millrace.internal.physical.Stage;
import dev.millrace.internal.physical.Step;
import dev.millrace.streaming.StateOperatorProgress;
import dev.millrace.streaming.StreamingQueryProgress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WatermarkSimulationTest {
  private final Results results = new Results();
  @TempDir Path directory;

  private TestPlan windows(Topic topic) {
    return new TestPlan(topic, results)
        .watermark(Duration.ofSeconds(10))
        .through(TestOperators.countPerMinute());
  }

  /** A week before the driver's clock, as in a replay. */
  private static long at(String time) {
    return Instant.parse("2026-01-01T" + time + "Z").toEpochMilli() * 1_000;
  }

  private static long lateRows(Simulation flow) {
    flow.report();
    return flow.reports().stream()
        .flatMap(report -> report.stateOperators().stream())
        .mapToLong(StateOperatorProgress::numRowsDroppedByWatermark)
        .sum();
  }

  @ParameterizedTest(name = "{0} readers")
  @ValueSource(ints = {1, 3, 5})
  void aPartitionThatNeverHadARecordHoldsWindowsOnlyUntilItIsIdle(int readers) {
    Topic topic = new Topic(3);
    Stream.of("10:00:05", "10:00:20", "10:02:00").forEach(time -> topic.send(0, "a", at(time)));
    try (Simulation flow = new Simulation(windows(topic).tasks(readers, 2).build(), 1)) {
      flow.pass(Duration.ofSeconds(4));
      assertThat(results.lines()).isEmpty();

      flow.pass(Duration.ofSeconds(2));
      assertThat(results.lines()).containsExactly("a@10:00=2");
      StreamingQueryProgress report = flow.report();
      assertThat(report.eventTime()).containsEntry("watermark", "2026-01-01T10:01:50.000Z");
      assertThat(report.stateOperators().get(0).numRowsTotal()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2099-01-01T12:00:00Z", "2026-01-01T12:00:00Z"})
  void oneFutureTimeMakesNoHonestRecordLate(String future) {
    Topic topic = new Topic(1);
    FlowPlan plan = windows(topic).storedIn(directory).build();
    topic.send(0, "a", at("10:00:01"));
    topic.send(0, "odd", Instant.parse(future).toEpochMilli() * 1_000, at("10:00:01"), new byte[0]);
    try (Simulation flow = new Simulation(plan, 1)) {
      assertThat(flow.report().sources().get(0).metrics())
          .containsEntry("numFutureRecords", "1")
          .containsEntry("lastFutureRecord", "topic events, partition 0, offset 1");
      flow.stop();
    }
    try (Simulation flow = new Simulation(plan, 1)) {
      IntStream.range(0, 10).forEach(i -> topic.send(0, "a", at("10:00:02") + i * 1_000_000L));
      topic.send(0, "a", at("10:01:10"));
      flow.settle();
    }
    assertThat(results.lines()).containsExactly("a@10:00=11");
  }

  @ParameterizedTest(name = "{0} readers")
  @ValueSource(ints = {1, 2})
  void aPartitionWithUnreadRecordsIsNeverIdle(int readers) {
    Topic topic = new Topic(2);
    LongStream.range(0, 7_200).forEach(i -> topic.send(0, "a", at("09:00:00") + i * 500_000));
    LongStream.range(0, 60)
        .forEach(i -> topic.send(1, "a", at("09:00:00") + i * TestOperators.MINUTE_MICROS));
    try (Simulation flow = new Simulation(windows(topic).tasks(readers, 1).bounded().build(), 1)) {
      flow.stepAtRandom(100);
      flow.pause(task -> task == readers);
      flow.pass(Duration.ofMinutes(1));
      flow.pause(task -> false);
      assertThat(lateRows(flow)).isZero();
    }
    assertThat(results.latest())
        .hasSize(60)
        .allSatisfy((window, count) -> assertThat(count).isEqualTo(121));
  }

  @ParameterizedTest(name = "{0} readers")
  @ValueSource(ints = {1, 2})
  void theFirstPartitionToEndASilenceDoesNotMakeTheOthersLate(int readers) {
    Topic topic = new Topic(2);
    try (Simulation flow = new Simulation(windows(topic).tasks(readers, 2).build(), 1)) {
      flow.pass(Duration.ofMinutes(1));
      topic.send(0, "a", at("10:05:00"));
      flow.pass(Duration.ofSeconds(1));
      topic.send(1, "a", at("10:00:00"));
      flow.pass(Duration.ofSeconds(10));
      assertThat(lateRows(flow)).isZero();
    }
    assertThat(results.lines()).containsExactly("a@10:00=1");
  }

  @Test
  void aSinkThatBlocksAsASilenceEndsMakesNoRowLate() {
    Topic topic = new Topic(2);
    try (Simulation flow = new Simulation(windows(topic).tasks(2, 1).build(), 1)) {
      flow.pass(Duration.ofMinutes(1));
      topic.send(0, "a", at("10:05:00"));
      flow.settle();
      flow.pause(task -> task == 2);
      topic.send(1, "a", at("10:00:00"));
      flow.pass(Duration.ofSeconds(10));
      flow.pause(task -> false);
      assertThat(lateRows(flow)).isZero();
    }
    assertThat(results.lines()).containsExactly("a@10:00=1");
  }

  @Test
  void aClosedWindowStaysClosedAfterARestartWithOtherTasks() {
    Topic topic = new Topic(1);
    topic.send(0, "a", at("10:00:05"));
    topic.send(0, "a", at("10:02:00"));
    try (Simulation flow = new Simulation(windows(topic).storedIn(directory).build(), 1)) {
      flow.settle();
      flow.stop();
    }
    topic.send(0, "a", at("10:00:06"));
    try (Simulation flow =
        new Simulation(windows(topic).storedIn(directory).tasks(1, 3).build(), 1)) {
      assertThat(lateRows(flow)).isEqualTo(1);
    }
    assertThat(results.lines()).containsExactly("a@10:00=1");
  }

  @Test
  void aBoundedFlowClosesEveryWindowAndCanRunAgainOnNewerRows() {
    Topic topic = new Topic(2);
    for (String time : List.of("10:00:05", "10:07:00")) {
      topic.send(0, "a", at(time));
      try (Simulation flow =
          new Simulation(windows(topic).storedIn(directory).bounded().build(), 1)) {
        flow.settle();
        assertThat(flow.isFinished()).isTrue();
      }
    }
    assertThat(results.lines()).containsExactly("a@10:00=1", "a@10:07=1");
  }

  @Test
  void windowsInTheReadingStageCloseBeforeTheRestOfThePollIsPassedOn() {
    Topic topic = new Topic(1);
    Stream.of("a", "b", "c").forEach(key -> topic.send(0, key, at("10:00:05")));
    topic.send(0, "a", at("10:02:00"));
    topic.send(0, "late", at("10:00:06"));
    topic.send(0, "a", at("10:02:01"));
    Step count = new Step.Apply(TestOperators.countPerMinute(), List.of(results.step()));
    Step assign = new Step.AssignWatermarks(Topic.TIME, Duration.ZERO, List.of(count));
    FlowPlan fused =
        new FlowPlan(
            "fused",
            List.of(new Stage.Reading("events", topic, Set.of(), 1, List.of(assign))),
            windows(topic).bounded().build().settings());
    try (Simulation flow = new Simulation(fused, 1)) {
      assertThat(lateRows(flow)).isEqualTo(1);
    }
    assertThat(results.lines())
        .containsExactlyInAnyOrder("a@10:00=1", "b@10:00=1", "c@10:00=1", "a@10:02=2");
  }
}
