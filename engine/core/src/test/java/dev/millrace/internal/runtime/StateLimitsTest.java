package dev.millrace.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.changelog.DiskRoom;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.physical.StateLimits;
import dev.millrace.internal.state.CacheBudget;
import dev.millrace.internal.state.CachedTable;
import dev.millrace.internal.state.ChangeSink;
import dev.millrace.internal.state.Sizing;
import dev.millrace.internal.state.StateMemory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class StateLimitsTest {
  private static final long MEBIBYTE = 1 << 20;

  private final Topic topic = new Topic(2);
  private final Results results = new Results();
  private final List<String> warnings = new ArrayList<>();
  private long nanos;
  @TempDir Path directory;

  private TestPlan counting(Map<String, String> conf) {
    return new TestPlan(topic, results)
        .through(TestOperators.count("counts"))
        .storedIn(directory)
        .limitedTo(StateLimits.parse(new Options("the test", conf)));
  }

  private static long usedBytes() {
    return StateMemory.bytes() + CacheBudget.SHARED.takenBytes();
  }

  @Test
  void atTheMemoryLimitAFlowStopsAndWithMoreRoomLosesAndRepeatsNothing() throws Exception {
    int keys = 40_000;
    String padding = "x".repeat(300);
    IntStream.range(0, keys).forEach(i -> topic.send(i % 2, padding + i));
    try (TestPlan.RunningQuery flow =
        counting(Map.of(StateLimits.MAX_MEMORY, usedBytes() + MEBIBYTE + "b")).start()) {
      assertThatThrownBy(flow.query()::awaitTermination)
          .hasMessageContainingAll("past the limit", "nothing is lost", StateLimits.MAX_MEMORY);
    }
    IntStream.range(0, keys).forEach(i -> topic.send(i % 2, padding + i));
    try (TestPlan.RunningQuery flow = counting(Map.of()).start()) {
      flow.query().processAllAvailable();
    }
    assertThat(results.rows().size()).isEqualTo(2 * keys);
    assertThat(Set.copyOf(results.latest().values())).containsExactly(2L);
  }

  @Test
  void atTheDiskLimitAFlowStopsAndKeepsItsState() throws Exception {
    topic.send(0, "a");
    try (TestPlan.RunningQuery flow = counting(Map.of()).start()) {
      flow.query().processAllAvailable();
    }
    topic.send(0, "a");
    try (TestPlan.RunningQuery flow =
        counting(Map.of(StateLimits.MIN_FREE_DISK, "1000p")).start()) {
      assertThatThrownBy(flow.query()::awaitTermination)
          .hasMessageContainingAll(
              directory.toString(), "nothing is lost", StateLimits.MIN_FREE_DISK);
    }
    try (TestPlan.RunningQuery flow = counting(Map.of()).start()) {
      flow.query().processAllAvailable();
    }
    assertThat(results.rows()).hasSize(2);
    assertThat(results.latest()).containsEntry("a", 2L);
  }

  @Test
  void oneWarningComesBeforeTheDiskLimitAndUnwrittenChangesCount() {
    AtomicReference<DiskRoom> disk = new AtomicReference<>(disk(5_000, 0));
    RoomWatch watch =
        new RoomWatch(counting(Map.of()).build(), () -> Optional.of(disk.get()), warnings::add);
    assertThat(check(watch)).isEmpty();
    assertThat(warnings).isEmpty();
    disk.set(disk(900, 0));
    assertThat(check(watch)).isEmpty();
    assertThat(check(watch)).isEmpty();
    assertThat(warnings).singleElement().asString().contains("900.0 MiB", "256.0 MiB");
    disk.set(disk(900, 700));
    assertThat(check(watch)).contains("STATE_DISK_LIMIT");
  }

  @Test
  void oneWarningComesBeforeTheMemoryLimit() {
    try (CachedTable table = new CachedTable(Sizing.withFixedCache(1024), ChangeSink.NONE)) {
      table.put(0, Bytes.of(new byte[1]), Bytes.of(new byte[1024]));
      String limit = usedBytes() * 11 / 10 + "b";
      RoomWatch watch =
          new RoomWatch(
              counting(Map.of(StateLimits.MAX_MEMORY, limit)).build(),
              Optional::empty,
              warnings::add);
      assertThat(check(watch)).isEmpty();
      assertThat(check(watch)).isEmpty();
      assertThat(warnings)
          .singleElement()
          .asString()
          .contains("will stop at", StateLimits.MAX_MEMORY);
    }
  }

  @Test
  void theDefaultMemoryLimitLeavesRoomForTheHeapAndTheProcess() {
    assertThat(RoomWatch.defaultMemoryLimit(10_000 * MEBIBYTE, 2_000 * MEBIBYTE))
        .isEqualTo(7_000 * MEBIBYTE);
    assertThat(RoomWatch.defaultMemoryLimit(1_024 * MEBIBYTE, 256 * MEBIBYTE))
        .isEqualTo(512 * MEBIBYTE);
  }

  private DiskRoom disk(long freeMebibytes, long pendingMebibytes) {
    return new DiskRoom(
        directory, 100_000 * MEBIBYTE, freeMebibytes * MEBIBYTE, pendingMebibytes * MEBIBYTE);
  }

  private Optional<String> check(RoomWatch watch) {
    nanos += RoomWatch.CHECK_NANOS;
    return watch.check(nanos).map(MillraceException::getErrorClass);
  }
}
