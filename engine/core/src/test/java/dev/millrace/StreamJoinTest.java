package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamJoinTest {
  private static final Instant START = Instant.parse("2026-01-01T10:00:00Z");
  private static final int DELAY_SECONDS = 20;
  private static final String WITHIN_A_MINUTE =
      "a.k = b.k AND b.t BETWEEN a.t AND a.t + INTERVAL 1 MINUTE";

  private final Pipeline pipeline =
      Pipeline.builder("joins").config("spark.sql.session.timeZone", "UTC").build();

  private record Event(int id, Integer key, Integer second) {}

  private record Condition(String sql, BiPredicate<Event, Event> test) {}

  private static final List<Condition> CONDITIONS =
      List.of(
          new Condition(
              "a.k = b.k AND b.t > a.t - INTERVAL 7 SECONDS AND a.t + 3 * INTERVAL 10 SECONDS >= b.t AND a.id % 3 <> b.id % 3 AND b.id % 7 > 0",
              (a, b) ->
                  a.key != null
                      && a.key.equals(b.key)
                      && b.second > a.second - 7
                      && b.second <= a.second + 30
                      && a.id % 3 != b.id % 3
                      && b.id % 7 > 0),
          new Condition(
              "a.k <=> b.k AND a.t - b.t BETWEEN INTERVAL 5 SECONDS AND INTERVAL 15 SECONDS AND a.id % 5 > 0",
              (a, b) ->
                  Objects.equals(a.key, b.key)
                      && a.second - b.second >= 5
                      && a.second - b.second <= 15
                      && a.id % 5 > 0),
          new Condition("a.t = b.t", (a, b) -> a.second.equals(b.second)));

  @BeforeEach
  void declareSources() {
    for (String name : List.of("a", "b")) {
      pipeline
          .readStream()
          .format("memory")
          .name(name)
          .schema("id INT, k INT, t TIMESTAMP")
          .load()
          .withWatermark("t", DELAY_SECONDS + " seconds")
          .createOrReplaceTempView(name);
    }
  }

  private FlowDriver.Builder driver(String query) {
    return FlowDriver.of(pipeline.sql(query));
  }

  private static List<String> output(FlowDriver flow) {
    return flow.output().stream().map(row -> row.values().toString()).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"})
  void equalsNestedLoopsUnderDisorderAndRestores(String type) {
    for (int seed = 0; seed < CONDITIONS.size(); seed++) {
      Random random = new Random(31L * seed + type.hashCode());
      Condition condition = CONDITIONS.get(seed);
      boolean leftOnly = type.equals("SEMI") || type.equals("ANTI");
      List<Event> lefts = new ArrayList<>();
      List<Event> rights = new ArrayList<>();
      try (FlowDriver flow =
          driver(
                  "SELECT a.id%s FROM a %s JOIN b ON %s"
                      .formatted(leftOnly ? "" : ", b.id", type, condition.sql))
              .partitions(2)
              .seed(seed)
              .start()) {
        for (int id = 0; id < 300; id++) {
          Event event =
              new Event(
                  id,
                  random.nextInt(8) == 0 ? null : random.nextInt(4),
                  random.nextInt(30) == 0 ? null : id + random.nextInt(DELAY_SECONDS));
          boolean left = random.nextBoolean();
          (left ? lefts : rights).add(event);
          flow.sendTo(
              left ? "a" : "b",
              random.nextInt(2),
              event.id,
              event.key,
              event.second == null ? null : START.plusSeconds(event.second));
          if (random.nextInt(60) == 0) {
            flow.checkpoint();
          } else if (random.nextInt(100) == 0) {
            flow.restore(1 + random.nextInt(3));
          }
        }
        flow.endInput();

        assertThat(output(flow))
            .as(condition.sql)
            .isNotEmpty()
            .containsExactlyInAnyOrderElementsOf(model(type, lefts, rights, condition));
        assertThat(flow.stateRows()).isZero();
      }
    }
  }

  private static List<String> model(
      String type, List<Event> lefts, List<Event> rights, Condition condition) {
    List<String> rows = new ArrayList<>();
    Set<Event> matchedRights = new HashSet<>();
    for (Event left : lefts) {
      List<Event> matches =
          rights.stream()
              .filter(
                  right ->
                      left.second != null
                          && right.second != null
                          && condition.test.test(left, right))
              .toList();
      matchedRights.addAll(matches);
      if (type.equals("SEMI") || type.equals("ANTI")) {
        if (matches.isEmpty() == type.equals("ANTI")) {
          rows.add("[%d]".formatted(left.id));
        }
        continue;
      }
      matches.forEach(right -> rows.add("[%d, %d]".formatted(left.id, right.id)));
      if (matches.isEmpty() && (type.equals("LEFT") || type.equals("FULL"))) {
        rows.add("[%d, null]".formatted(left.id));
      }
    }
    if (type.equals("RIGHT") || type.equals("FULL")) {
      rights.stream()
          .filter(right -> !matchedRights.contains(right))
          .forEach(right -> rows.add("[null, %d]".formatted(right.id)));
    }
    return rows;
  }

  @Test
  void aMatchComesAtOnceAndAMissWithTheWatermark() {
    try (FlowDriver flow =
        driver("SELECT a.id, b.id FROM a LEFT JOIN b ON " + WITHIN_A_MINUTE).start()) {
      flow.send("a", 1, 1, START);
      flow.send("a", 2, 2, START);
      flow.send("b", 3, 1, START.plusSeconds(5));
      flow.advanceWatermark(START.plusSeconds(60));
      assertThat(output(flow)).containsExactly("[1, 3]");

      flow.advanceWatermark(START.plusSeconds(61));
      flow.send("b", 4, 2, START.plusSeconds(60));
      assertThat(output(flow)).containsExactly("[1, 3]", "[2, null]");
      assertThat(flow.lateRows()).hasSize(1);
    }
  }

  @Test
  void stateStaysFlat() {
    try (FlowDriver flow = driver("SELECT a.id FROM a FULL JOIN b ON " + WITHIN_A_MINUTE).start()) {
      List<Long> sizes = new ArrayList<>();
      for (int i = 1; i <= 3_000; i++) {
        flow.send(i % 2 == 0 ? "a" : "b", i, i / 2, START.plusSeconds(i));
        if (i % 600 == 0) {
          sizes.add(flow.stateRows());
        }
      }
      assertThat(new HashSet<>(sizes)).singleElement().matches(size -> size > 0 && size < 200);
    }
  }

  @Test
  void withoutBoundsRowsWaitForTheTtl() {
    try (FlowDriver flow =
        driver("SELECT a.id, b.id FROM a JOIN b ON a.k = b.k")
            .config("millrace.state.ttl", "1 hour")
            .start()) {
      flow.send("a", 1, 1, START);
      flow.send("b", 2, 1, START.minusSeconds(9_999));
      flow.advanceClock(Duration.ofMinutes(61));
      flow.send("b", 3, 1, START);

      assertThat(output(flow)).containsExactly("[1, 2]");
    }
  }

  @Test
  void anOuterJoinNeedsABoundOnTheSideThatItKeeps() {
    assertThatThrownBy(
            () -> driver("SELECT * FROM a LEFT JOIN b ON a.k = b.k AND b.t >= a.t").start())
        .hasMessageContaining("STREAM_JOIN_WITHOUT_TIME_BOUND");
    assertThatThrownBy(() -> driver("SELECT * FROM a JOIN b ON a.k < b.k").start())
        .hasMessageContaining("STREAM_JOIN_WITHOUT_EQUALITY");
  }

  @Test
  void joinsOnEqualWindows() {
    String windowed = "(SELECT id, window(t, '1 minute') AS w FROM %s) %<s";
    try (FlowDriver flow =
        driver(
                "SELECT a.id, b.id FROM %s LEFT JOIN %s ON a.w = b.w"
                    .formatted(windowed.formatted("a"), windowed.formatted("b")))
            .start()) {
      flow.send("a", 1, 0, START.plusSeconds(1));
      flow.send("b", 2, 0, START.plusSeconds(59));
      flow.send("a", 3, 0, START.plusSeconds(60));
      flow.advanceWatermark(START.plusSeconds(120));

      assertThat(output(flow)).containsExactly("[1, 2]", "[3, null]");
      assertThat(flow.stateRows()).isZero();
    }
  }

  @Test
  void aMissIsNotLateForTheWindowAfterTheJoin() {
    try (FlowDriver flow =
        driver(
                "SELECT count(*) FROM a LEFT JOIN b ON %s GROUP BY window(a.t, '10 seconds')"
                    .formatted(WITHIN_A_MINUTE))
            .config("millrace.outputMode", "append")
            .start()) {
      flow.send("a", 1, 1, START);
      for (int second = 10; second <= 70; second += 10) {
        flow.advanceWatermark(START.plusSeconds(second));
      }

      assertThat(output(flow)).containsExactly("[1]");
    }
  }
}
