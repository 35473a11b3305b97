package dev.millrace;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A restart with an edited query, and with another number of tasks. */
class ChangedQueryTest {
  private static final Instant START = Instant.parse("2026-01-01T10:00:00Z");
  private static final String JOIN =
      " FROM a JOIN b ON a.k = b.k AND b.ts BETWEEN a.ts AND a.ts + INTERVAL 1 HOUR";

  private final Session session = Session.builder().build();

  @BeforeEach
  void declareSources() {
    for (String name : List.of("a", "b")) {
      session
          .readStream()
          .format("memory")
          .name(name)
          .schema("k STRING, amount INT, fee INT, ts TIMESTAMP")
          .load()
          .withWatermark("ts", "1 hour")
          .createOrReplaceTempView(name);
    }
  }

  private FlowDriver start(String query) {
    return FlowDriver.of(session.sql(query)).start();
  }

  private FlowDriver edit(FlowDriver driver, String query) {
    return driver.checkpoint().restore(session.sql(query));
  }

  private static Instant at(int seconds) {
    return START.plusSeconds(seconds);
  }

  @Test
  void reorderedAggregatesAndUnionSidesKeepTheirOwnState() {
    try (FlowDriver driver =
        FlowDriver.of(
                session.sql(
                    "SELECT sum(amount), sum(fee) FROM (SELECT * FROM a UNION ALL SELECT * FROM b) GROUP BY k"))
            .config("spark.sql.shuffle.partitions", "8")
            .start()) {
      driver.send("a", "x", 60, 1, at(0)).send("b", "x", 40, 2, at(0));
      edit(
          driver,
          "SELECT sum(fee), sum(amount) FROM (SELECT * FROM b UNION ALL SELECT * FROM a) GROUP BY k");
      driver.restore(4).send("a", "x", 1, 1, at(0));
      assertThat(driver.output()).last().isEqualTo(Row.of(4L, 101L));
    }
  }

  @Test
  void aChangedFilterProjectionOrUnionKeepsState() {
    try (FlowDriver driver = start("SELECT k, sum(amount) FROM a WHERE fee > 0 GROUP BY k")) {
      driver.send("a", "x", 10, 1, at(0));
      edit(
              driver,
              "SELECT sum(amount) * 2, upper(k) FROM (SELECT * FROM a UNION ALL SELECT * FROM b) WHERE fee < 1 GROUP BY k")
          .send("b", "x", 1, 0, at(0));
      assertThat(driver.output()).last().isEqualTo(Row.of(22L, "X"));
    }
  }

  @Test
  void anAggregateThatComesBackStartsEmpty() {
    String both = "SELECT collect_list(fee), sum(amount) FROM a GROUP BY k";
    try (FlowDriver driver = start(both)) {
      driver.send("a", "x", 100, 3, at(0));
      edit(driver, "SELECT sum(amount) FROM a GROUP BY k");
      assertThat(driver.stateRows()).isOne();
      edit(driver, both).send("a", "x", 1, 1, at(0));
      assertThat(driver.output()).last().isEqualTo(Row.of(List.of(1), 101L));
    }
  }

  /**
   * The edited query must give what one gives that had all aggregates from the start, with a FILTER
   * that hides the earlier rows from the added ones. {@code @} stands for the OVER clause.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      update | GROUP BY k |
      update | GROUP BY k, window(ts, '10 minutes') |
      append | GROUP BY k, window(ts, '20 minutes') |
      append | GROUP BY k, window(ts, '100 minutes', '5 minutes') |
      append | GROUP BY k, session_window(ts, '4 minutes') |
      update | | OVER (PARTITION BY k ORDER BY ts RANGE INTERVAL 3 HOURS PRECEDING)
      update | | OVER (PARTITION BY k ORDER BY ts ROWS UNBOUNDED PRECEDING)
      append | | OVER (PARTITION BY k ORDER BY ts ROWS 40 PRECEDING)
      """)
  void addedAggregatesStartEmptyBesideTheOldOnes(
      String mode, @Nullable String grouping, @Nullable String over) {
    String kept = "sum(amount) @, array_sort(collect_set(fee) @), avg(fee) @";
    String added = "avg(amount) # @, array_sort(collect_list(fee) # @), count(*) # @";
    UnaryOperator<String> query =
        list ->
            ("SELECT k, " + list + " FROM a " + requireNonNullElse(grouping, ""))
                .replace("@", requireNonNullElse(over, ""));
    String edited = query.apply(added + ", " + kept);
    Function<String, FlowDriver> start =
        text ->
            FlowDriver.of(session.sql(text))
                .outputMode(over == null ? mode : "update")
                .config("millrace.over.emit", mode.equals("append") ? "watermark" : "immediate")
                .start();
    try (FlowDriver driver =
            start.apply(query.apply("array_sort(collect_list(amount) @), max(fee) @, " + kept));
        FlowDriver reference = start.apply(edited.replace("#", "FILTER (WHERE amount >= 200)"))) {
      Random random = new Random(1);
      int before = 0;
      for (int i = 0; i < 300; i++) {
        if (i == 200) {
          before = driver.output().size();
          assertThat(reference.output()).hasSize(before);
          // The second restore comes before the new query's first checkpoint.
          edit(driver, edited.replace("#", "")).restore(3);
        } else if (i == 250) {
          driver.checkpoint().restore(1);
        }
        Row row =
            Row.of("k" + random.nextInt(3), i, random.nextInt(9), at(60 * i + random.nextInt(50)));
        driver.send("a", row);
        reference.send("a", row);
      }
      List<Row> expected = reference.endInput().output();
      List<Row> actual = driver.endInput().output();
      assertThat(actual.subList(before, actual.size()))
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(expected.subList(before, expected.size()));
      assertThat(driver.stateRows()).isLessThanOrEqualTo(reference.stateRows());
    }
  }

  @Test
  void aFrameComesAndGoesBesideAnother() {
    String select = "SELECT sum(amount) OVER (PARTITION BY k ORDER BY ts ROWS 5 PRECEDING)";
    String both =
        select + ", sum(amount) OVER (PARTITION BY k ORDER BY ts ROWS 3 PRECEDING) FROM a";
    try (FlowDriver driver = start(both)) {
      driver.send("a", "x", 100, 0, at(0));
      edit(driver, select + " FROM a").send("a", "x", 10, 0, at(1));
      edit(driver, both).send("a", "x", 1, 0, at(2));
      assertThat(driver.output())
          .containsExactly(Row.of(100L, 100L), Row.of(110L), Row.of(111L, 1L));
    }
  }

  @Test
  void rowsThatWaitMayLoseColumns() {
    String sum = "sum(amount) OVER (PARTITION BY k ORDER BY ts) FROM a";
    try (FlowDriver driver =
        FlowDriver.of(session.sql("SELECT amount, fee, k, " + sum))
            .config("millrace.over.emit", "watermark")
            .start()) {
      IntStream.range(0, 30).forEach(i -> driver.send("a", "x", 1, i, at(i)));
      edit(driver, "SELECT k, fee, " + sum).endInput();
      assertThat(driver.output())
          .isEqualTo(IntStream.range(0, 30).mapToObj(i -> Row.of("x", i, i + 1L)).toList());
    }
    try (FlowDriver driver = start("SELECT a.amount, a.fee, b.amount" + JOIN)) {
      driver.send("a", "x", 100, 3, at(0));
      edit(driver, "SELECT b.amount, a.fee" + JOIN).send("b", "x", 7, 0, at(1));
      assertThat(driver.output()).containsExactly(Row.of(7, 3));
    }
  }

  @Test
  void columnsOfOneNameKeepTheirOwnAggregates() {
    try (FlowDriver driver =
        start("SELECT sum(a.amount), sum(b.amount)" + JOIN + " GROUP BY a.k")) {
      driver.send("a", "x", 100, 0, at(0)).send("b", "x", 3, 0, at(1));
      edit(driver, "SELECT sum(b.amount), sum(a.amount)" + JOIN + " GROUP BY a.k")
          .send("b", "x", 1, 0, at(2));
      assertThat(driver.output()).last().isEqualTo(Row.of(4L, 200L));
    }
  }

  private static String branches(int... fees) {
    return IntStream.of(fees)
        .mapToObj(
            fee ->
                "SELECT %d AS fee, k, sum(amount) FROM a WHERE fee = %<d GROUP BY k".formatted(fee))
        .collect(joining(" UNION ALL "));
  }

  @Test
  void operatorsThatDifferOnlyInTheirFilterKeepTheirOwnState() {
    try (FlowDriver driver = start(branches(1))) {
      driver.send("a", "x", 100, 1, at(0));
      edit(driver, branches(2, 1)).send("a", "x", 200, 2, at(0));
      edit(driver, branches(1, 3, 2));
      IntStream.of(1, 2, 3).forEach(fee -> driver.send("a", "x", 1, fee, at(0)));
      assertThat(driver.output())
          .endsWith(Row.of(1, "x", 101L), Row.of(2, "x", 201L), Row.of(3, "x", 1L));
      assertThatThrownBy(() -> edit(driver, branches(1, 4, 5)))
          .hasMessageContaining("cannot be told apart");
    }
  }

  @Test
  void closedWindowsStayClosedWhenTheirOperatorGetsAnotherName() {
    String windows = "SELECT count(*) FROM a GROUP BY k, window(ts, '1 minute')";
    try (FlowDriver driver = FlowDriver.of(session.sql(windows)).outputMode("append").start()) {
      driver.send("a", "x", 1, 1, at(0)).advanceWatermark(at(60));
      edit(driver, windows.replace("FROM a", "FROM b") + " UNION ALL " + windows);
      driver.send("a", "x", 1, 1, at(1)).endInput();
      assertThat(driver.output()).containsExactly(Row.of(1L));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      sum(fee) FROM a GROUP BY k | sum(amount) FROM a GROUP BY k | holds `sum(fee)`, but the query now has only `sum(amount)`
      sum(fee) FROM a GROUP BY k | sum(fee) FROM a GROUP BY amount | has the new `aggregate by amount`
      sum(fee) FROM a GROUP BY k | sum(fee) FROM b GROUP BY k | was built from [a], but the query now reads [b]
      sum(fee) FROM a GROUP BY k | fee FROM a | no longer has it
      count(*), max(fee) FROM a | count(*), max(fee) FROM (SELECT fee * 1D AS fee FROM a) | `max(fee)` as INT, but the query now needs DOUBLE
      count(*) FROM a GROUP BY window(ts, '1 minute') | count(*) FROM a GROUP BY window(ts, '2 minutes') | needs `windows of 2m
      a.fee FROM a JOIN b USING (k) | a.fee, a.amount FROM a JOIN b USING (k) | without `amount` (left)
      a.fee, b.fee FROM a JOIN b USING (k) | a.fee, b.fee FROM b JOIN a USING (k) | join of [b] and [a]
      """)
  void aChangeThatCannotKeepStateIsRefusedAndCanBeUndone(
      String before, String after, String named) {
    try (FlowDriver driver = start("SELECT " + before)) {
      long rows = driver.send("a", "x", 1, 1, at(0)).stateRows();
      assertThatThrownBy(() -> edit(driver, "SELECT " + after))
          .hasMessageContainingAll("STATE_SCHEMA_NOT_COMPATIBLE", named, "--reset-state");
      assertThat(driver.restore(session.sql("SELECT " + before)).stateRows())
          .isEqualTo(rows)
          .isPositive();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k, count(DISTINCT fee), sum(amount) FROM a GROUP BY k",
        "SELECT sum(amount) FROM a",
        "SELECT k, sum(amount) FROM a GROUP BY k, window(ts, '1 minute')",
        "SELECT k, sum(amount) FROM a GROUP BY k, session_window(ts, '1 minute')",
        "SELECT k, sum(amount) OVER (PARTITION BY k ORDER BY ts ROWS 2 PRECEDING) FROM a",
        "SELECT DISTINCT k, fee FROM a",
        "SELECT DISTINCT ON (k) WITHIN WATERMARK amount FROM a",
        "SELECT x.amount, y.amount FROM a x LEFT JOIN a y ON x.k = y.k AND y.ts > x.ts AND y.ts < x.ts + INTERVAL 1 MINUTE"
      })
  void everyOperatorTakesAnotherParallelism(String query) {
    try (FlowDriver driver = start(query);
        FlowDriver reference = start(query)) {
      Random random = new Random(2);
      for (int tasks : new int[] {7, 1, 3}) {
        for (int i = 0; i < 40; i++) {
          Row row = Row.of("k" + random.nextInt(20), i, random.nextInt(3), at(i * 3 + tasks));
          driver.send("a", row);
          reference.send("a", row);
        }
        assertThat(driver.checkpoint().restore(tasks).stateRows()).isEqualTo(reference.stateRows());
      }
      assertThat(driver.endInput().output())
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(reference.endInput().output());
    }
  }
}
