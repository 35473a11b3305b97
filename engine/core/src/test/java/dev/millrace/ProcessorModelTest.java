package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streaming.ListState;
import dev.millrace.streaming.MapState;
import dev.millrace.streaming.StatefulProcessorHandle;
import dev.millrace.streaming.TimeMode;
import dev.millrace.streaming.ValueState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random uses of state and timers, against plain collections. */
class ProcessorModelTest {
  private static final long TTL_MILLIS = 20_000;

  private record Held(int value, long expiry) {}

  private static final class Model {
    final List<Held> value = new ArrayList<>();
    final List<Held> list = new ArrayList<>();
    final Map<Integer, Held> map = new LinkedHashMap<>();
    final NavigableSet<Long> timers = new TreeSet<>();

    String apply(int action, int n, long timer, long now) {
      List.of(value, list, map.values())
          .forEach(held -> held.removeIf(each -> each.expiry() <= now));
      Held held = new Held(n, now + TTL_MILLIS);
      switch (action) {
        case 0 -> {
          value.clear();
          value.add(held);
        }
        case 1 -> value.clear();
        case 2, 3, 4 -> list.add(held);
        case 5 -> {
          list.clear();
          list.addAll(Collections.nCopies(n % 3, held));
        }
        case 6, 7, 8, 9 -> map.put(n % 7, held);
        case 10 -> map.remove(n % 7);
        case 11 -> map.keySet().removeIf(key -> key % 2 == n % 2);
        case 12 -> map.clear();
        case 13, 14 -> timers.add(timer);
        default -> timers.remove(timer);
      }
      return List.of(
              value.stream().map(Held::value).toList(),
              list.stream().map(Held::value).toList(),
              map.entrySet().stream()
                  .map(each -> each.getKey() + "=" + each.getValue().value())
                  .toList(),
              timers,
              map.containsKey(3),
              !list.isEmpty())
          .toString();
    }
  }

  private static Scripted.Script script(StatefulProcessorHandle handle) {
    Duration ttl = Duration.ofMillis(TTL_MILLIS);
    ValueState<Integer> value = handle.getValueState("value", Integer.class, ttl);
    ListState<Integer> list = handle.getListState("list", Integer.class, ttl);
    MapState<Integer, Integer> map = handle.getMapState("map", Integer.class, Integer.class, ttl);
    return (key, row, time) -> {
      int n = row.getInt("n");
      switch (row.getInt("action")) {
        case 0 -> value.update(n);
        case 1 -> value.clear();
        case 2, 3, 4 -> list.appendValue(n);
        case 5 -> list.put(Collections.nCopies(n % 3, n));
        case 6, 7, 8, 9 -> map.updateValue(n % 7, n);
        case 10 -> map.removeKey(n % 7);
        case 11 ->
            map.keys()
                .forEachRemaining(
                    each -> {
                      if (each % 2 == n % 2) {
                        map.removeKey(each);
                      }
                    });
        case 12 -> map.clear();
        case 13, 14 -> handle.registerTimer(row.getLong("timer"));
        default -> handle.deleteTimer(row.getLong("timer"));
      }
      return List.of(
          Row.of(
              key.get(0)
                  + " "
                  + List.of(
                      Stream.ofNullable(value.get()).toList(),
                      all(list.get()),
                      all(map.iterator()),
                      all(handle.listTimers()),
                      map.containsKey(3),
                      list.exists())));
    };
  }

  private static List<Object> all(Iterator<?> items) {
    List<Object> list = new ArrayList<>();
    items.forEachRemaining(list::add);
    return list;
  }

  private static FlowDriver.Builder flow(TimeMode mode) {
    return FlowDriver.of(
        Session.builder()
            .build()
            .readStream()
            .format("memory")
            .name("in")
            .schema("k INT, action INT, n INT, timer BIGINT, t TIMESTAMP")
            .load()
            .withWatermark("t", "1 day")
            .groupBy("k")
            .transformWithState(
                () -> new Scripted(ProcessorModelTest::script), "line STRING", mode));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void agreesWithPlainCollections(int seed) {
    Random random = new Random(seed);
    boolean eventTime = seed % 2 == 0;
    Map<Integer, Model> models = new TreeMap<>();
    List<String> expected = new ArrayList<>();
    try (FlowDriver driver =
        flow(eventTime ? TimeMode.EVENT_TIME : TimeMode.PROCESSING_TIME)
            .config("millrace.idleTimeout", "30 days")
            .partitions(1 + random.nextInt(3))
            .seed(seed)
            .start()) {
      long watermark = 1_000_000;
      int late = 0;
      driver.advanceWatermark(Instant.ofEpochMilli(watermark));
      for (int step = 0; step < 800; step++) {
        int choice = random.nextInt(200);
        if (choice < 15) {
          driver.advanceClock(Duration.ofSeconds(random.nextInt(8)));
        } else if (choice < 30) {
          watermark += 1_000L * random.nextInt(8);
          driver.advanceWatermark(Instant.ofEpochMilli(watermark));
        } else if (choice < 33) {
          driver.checkpoint();
        } else if (choice < 35) {
          driver.restore(1 + random.nextInt(4));
        } else {
          int key = random.nextInt(4);
          int action = random.nextInt(16);
          int n = random.nextInt(100);
          long now = driver.now().toEpochMilli();
          long timer = (eventTime ? watermark : now) + 1_000L * (random.nextInt(12) - 1);
          long time = watermark + random.nextInt(20) - 1;
          driver.send("in", key, action, n, timer, Instant.ofEpochMilli(time));
          if (eventTime && time < watermark) {
            late++;
          } else {
            expected.add(
                key
                    + " "
                    + models
                        .computeIfAbsent(key, unused -> new Model())
                        .apply(action, n, timer, now));
          }
        }
        long due = eventTime ? watermark : driver.now().toEpochMilli();
        models.forEach(
            (key, model) -> {
              while (!model.timers.isEmpty() && model.timers.first() <= due) {
                expected.add(key + " timer " + model.timers.pollFirst());
              }
            });
      }
      assertThat(byKey(driver.output().stream().map(row -> String.valueOf(row.get(0)))))
          .isEqualTo(byKey(expected.stream()));
      assertThat(driver.lateRows()).hasSize(late);
      driver
          .advanceWatermark(Instant.ofEpochMilli(watermark + 60_000))
          .advanceClock(Duration.ofMinutes(1));
      assertThat(driver.stateRows()).isZero();
    }
  }

  @Test
  void stateStaysFlatOverALongRun() {
    try (FlowDriver driver = flow(TimeMode.EVENT_TIME).start()) {
      Set<Long> sizes = new HashSet<>();
      for (int second = 0; second < 300; second++) {
        Instant time = Instant.ofEpochSecond(second);
        for (int action : List.of(0, 2, 6, 13)) {
          driver.send("in", second, action, 1, time.toEpochMilli() + 10_000, time);
        }
        driver.advanceWatermark(time).advanceClock(Duration.ofSeconds(1));
        if (second > 30) {
          sizes.add(driver.stateRows());
        }
      }
      assertThat(sizes).hasSize(1).doesNotContain(0L);
    }
  }

  private static List<String> byKey(Stream<String> lines) {
    return lines.sorted(Comparator.comparing(line -> line.charAt(0))).toList();
  }
}
