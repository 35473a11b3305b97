package dev.millrace;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares windows with a model that keeps every row of every window. */
class WindowPropertyTest {
  private static final long START = Instant.parse("2020-01-01T00:00:00Z").getEpochSecond();

  /** Length, slide and offset in seconds: tumbling, even and uneven, and with deep summaries. */
  private static final int[][] GRIDS = {
    {10, 10, 0}, {7, 7, -3}, {12, 4, 1}, {10, 3, -2}, {40, 1, 0}, {141, 2, 1}
  };

  private record Group(long start, String key) {}

  private static final class Model {
    final int size;
    final int slide;
    final int offset;
    final Map<Group, List<Integer>> groups = new HashMap<>();
    final List<String> updates = new ArrayList<>();
    long watermark = Long.MIN_VALUE;
    int late;

    Model(int[] grid) {
      size = grid[0];
      slide = grid[1];
      offset = grid[2];
    }

    void add(String key, long time, int value) {
      int before = updates.size();
      for (long start = time - size + 1; start <= time; start++) {
        if ((start - offset) % slide == 0 && start + size > watermark) {
          Group group = new Group(start, key);
          groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(value);
          updates.add(result(group));
        }
      }
      late += updates.size() == before ? 1 : 0;
    }

    List<String> closed() {
      return groups.keySet().stream()
          .filter(group -> group.start + size <= watermark)
          .map(this::result)
          .sorted()
          .toList();
    }

    private String result(Group group) {
      List<Integer> values = requireNonNull(groups.get(group));
      return List.of(
              group.start,
              group.start + size,
              group.key,
              values.size(),
              values.stream().mapToInt(value -> value).sum(),
              Collections.max(values),
              Set.copyOf(values).size())
          .toString();
    }
  }

  private static FlowDriver start(int[] grid, String mode, int partitions, long seed) {
    Session session = Session.builder().build();
    // The delay leaves the watermark to the test.
    session
        .readStream()
        .format("memory")
        .name("t")
        .schema("k STRING, ts TIMESTAMP, v INT")
        .load()
        .withWatermark("ts", "100 days")
        .createOrReplaceTempView("t");
    DataFrame flow =
        session.sql(
            "SELECT unix_seconds(window.start) s, unix_seconds(window.end) e, k, count(*) n, sum(v) total, max(v) top, count(DISTINCT v) kinds FROM t GROUP BY k, window(ts, '%d seconds', '%d seconds', '%d seconds')"
                .formatted(grid[0], grid[1], grid[2]));
    return FlowDriver.of(flow).outputMode(mode).partitions(partitions).seed(seed).start();
  }

  private static List<String> sorted(FlowDriver driver) {
    return driver.output().stream().map(row -> row.values().toString()).sorted().toList();
  }

  @ParameterizedTest
  @CsvSource({"update, 4", "append, 12"})
  void windowsEqualTheModelUnderDisorderAndCrashes(String mode, int seeds) {
    for (int seed = 0; seed < seeds; seed++) {
      Random random = new Random(seed);
      int[] grid = GRIDS[seed % GRIDS.length];
      Model model = new Model(grid);
      try (FlowDriver driver = start(grid, mode, 1 + random.nextInt(3), seed)) {
        long now = START;
        for (int step = 0; step < 300; step++) {
          now += random.nextInt(60) == 0 ? random.nextInt(2 * model.size) : random.nextInt(3);
          long time = now - random.nextInt(random.nextInt(5) == 0 ? 2 * model.size + 10 : 5);
          String key = "k" + random.nextInt(1 + random.nextInt(6));
          int value = random.nextInt(20);
          driver.send("t", key, Instant.ofEpochSecond(time), value);
          model.add(key, time, value);
          if (random.nextInt(4) == 0) {
            model.watermark = Math.max(model.watermark, now - random.nextInt(8));
            driver.advanceWatermark(Instant.ofEpochSecond(model.watermark));
          }
          if (random.nextInt(30) == 0) {
            driver.checkpoint();
          }
          if (random.nextInt(100) == 0) {
            driver.restore(1 + random.nextInt(4));
          }
        }
        for (long watermark : new long[] {now, now + model.size + model.slide}) {
          model.watermark = watermark;
          driver.advanceWatermark(Instant.ofEpochSecond(watermark));
          assertThat(sorted(driver))
              .as("seed %d", seed)
              .isEqualTo(
                  mode.equals("append")
                      ? model.closed()
                      : model.updates.stream().sorted().toList());
        }
        assertThat(driver.lateRows()).as("seed %d", seed).hasSize(model.late);
        assertThat(driver.stateRows()).as("seed %d", seed).isZero();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"update", "append"})
  void stateStaysFlat(String mode) {
    try (FlowDriver driver = start(new int[] {20, 2, 0}, mode, 1, 0)) {
      long early = 0;
      for (int second = 0; second < 3_000; second++) {
        driver.send("t", "k" + second / 7, Instant.ofEpochSecond(START + second), second);
        driver.advanceWatermark(Instant.ofEpochSecond(START + second - 5));
        // Keys and packs of summaries line up again every 448 seconds.
        if (second < 600) {
          early = Math.max(early, driver.stateRows());
        } else {
          assertThat(driver.stateRows()).isBetween(1L, early);
        }
      }
    }
  }
}
