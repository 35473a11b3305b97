package dev.millrace.internal.analysis;

import static dev.millrace.internal.sql.SqlParser.expression;
import static dev.millrace.internal.sql.SqlParser.selectItem;
import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.BOOLEAN;
import static dev.millrace.internal.types.AtomicType.STRING;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.Place;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Query;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.sql.SqlParser;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnalyzerTest {
  private static final Query T = new Query.Named("t", null);

  private final OneRowTable table = new OneRowTable();

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SELECT 1 + amuont FROM (SELECT a amount, b FROM t)    | amuont | The nearest name is `amount`.
      SELECT x FROM t                                       | x      | The nearest name is `v.X`.
      SELECT a total, totl FROM t                           | totl   | The nearest name is `total`.
      SELECT a.b FROM (SELECT 1 `a.b`)                      | a.b    | needs backquotes
      WITH events AS (SELECT 1) SELECT * FROM evnts         | evnts  | The nearest name is `events`.
      SELECT cuont(a) FROM t                                | cuont(a) | The nearest name is `count`.
      SELECT w.* FROM (SELECT v FROM t)                     | w.*    | The nearest name is `v`.
      SELECT a.* FROM t                                     | a.*    | `a` is INT
      SELECT a, b + 1 FROM t GROUP BY a                     | b + 1  | The column `b` has many values
      SELECT a FROM t WHERE 1 < sum(b)                      | sum(b) | Test it in HAVING.
      SELECT a FROM t GROUP BY ROLLUP(a)                    | ROLLUP(a) | ROLLUP is not supported
      SELECT x -> x                                         | x -> x | A lambda can only be
      SELECT * FROM t WATERMARK a DELAY OF INTERVAL 1 DAY   | a      | must be a TIMESTAMP, but it is INT
      SELECT * FROM t WATERMARK a::timestamp DELAY OF INTERVAL 1 DAY | a::timestamp | Name this one with AS
      """)
  void pointsAtTheMistakeAndSaysTheFix(String query, String marked, String advice) {
    assertThatThrownBy(() -> table.plan(query))
        .hasMessageContaining(advice)
        .isInstanceOfSatisfying(
            AnalysisException.class,
            e -> {
              Place.InText place = (Place.InText) e.getPlace().orElseThrow();
              assertThat(query.substring(place.start(), place.start() + place.length()))
                  .isEqualTo(marked);
            });
  }

  @Test
  void queryUsedTwiceIsOnePlan() {
    Query shared = new Query.Filter(T, expression("a > 0"));
    LogicalPlan.Project first = (LogicalPlan.Project) table.analyzer.analyze(select(shared, "a"));
    LogicalPlan.Project second = (LogicalPlan.Project) table.analyzer.analyze(select(shared, "b"));

    assertThat(first.input()).isSameAs(second.input()).isSameAs(table.analyzer.analyze(shared));
  }

  @Test
  void qualifierLastsWhileItsColumnDoes() {
    Query query = new Query.Filter(new Query.Aliased(T, "u"), expression("u.a = 1"));
    query =
        new Query.Drop(
            new Query.WithColumn(query, "c", expression("u.b + 1")), List.of("S", "absent"));

    assertThat(answer(select(select(query, "u.a", "c"), "u.a", "c")))
        .isEqualTo("struct<a:int,c:int> {1, 21}");
    Query edited = query;
    assertThatThrownBy(() -> answer(select(edited, "u.c")))
        .hasMessageContaining("UNRESOLVED_COLUMN");
  }

  @Test
  void columnsAreReplacedAndRenamedInPlace() {
    Query query = new Query.WithColumn(select(T, "a", "b"), "A", expression("a + b"));

    assertThat(answer(new Query.Rename(new Query.Rename(query, "B", "c"), "absent", "d")))
        .isEqualTo("struct<A:int,c:int> {21, 20}");
  }

  @Test
  void dataFrameKeysAreValuesNeverPositions() {
    Query query =
        new Query.GroupBy(
            T, List.of(expression("2"), selectItem("a + 1 AS k")), List.of(expression("sum(b)")));

    assertThat(answer(query)).isEqualTo("struct<2:int,k:int,sum(b):bigint> {2, 2, 20}");
  }

  @Test
  void equalAggregatesAreComputedOnce() {
    LogicalPlan.Project plan =
        (LogicalPlan.Project) table.plan("SELECT sum(b), SUM(t.B) + 1 FROM t GROUP BY a, a");

    assertThat(plan.input().schema().names()).containsExactly("a", "sum(b)");
  }

  @Test
  void watermarkAddsItsAliasAsColumn() {
    LogicalPlan plan =
        table.plan(
            "SELECT * FROM t WATERMARK CAST(v.x AS TIMESTAMP) AS at DELAY OF INTERVAL 10 SECONDS");

    assertThat(plan)
        .isInstanceOfSatisfying(
            LogicalPlan.Watermark.class,
            watermark -> {
              assertThat(watermark.schema().name(watermark.column())).isEqualTo("at");
              assertThat(watermark.delay()).isEqualTo(Duration.ofSeconds(10));
            });
  }

  @Test
  void wideQueriesAreAnalyzed() {
    assertThat(table.plan("SELECT " + list(500, i -> "a + " + i, ",") + " FROM t").schema().size())
        .isEqualTo(500);
    assertThat(
            table
                .plan(
                    "SELECT CASE a "
                        + list(1_000, i -> "WHEN " + i + " THEN 'n'", " ")
                        + " END c, a IN ("
                        + list(10_000, Integer::toString, ",")
                        + ") i, "
                        + list(2_000, i -> "a = " + i, " OR ")
                        + " o FROM t")
                .schema()
                .types())
        .containsExactly(STRING, BOOLEAN, BOOLEAN);
  }

  @Test
  void lateralAliasesAreNotCopied() {
    LogicalPlan plan =
        table.plan("SELECT 1L c0, " + list(40, i -> "c%d + c%d c%d".formatted(i, i, i + 1), ","));

    assertThat(OneRowTable.answer(plan)).endsWith(", " + (1L << 40) + "}");
  }

  @Test
  void chainsRunUpToTheLimitOnSteps() {
    assertThat(table.analyzer.analyze(filters(990)).schema().size()).isEqualTo(4);
    assertThatThrownBy(() -> table.analyzer.analyze(filters(100_000)))
        .hasMessageContaining("more than 1000 steps");
    assertThatThrownBy(
            () -> {
              for (int i = 0; i <= Limits.MAX_STEPS; i++) {
                table.catalog.register("t", table.plan("SELECT * FROM t WHERE true"));
              }
            })
        .hasMessageContaining("more than 1000 steps");
  }

  @Test
  void expressionsRunUpToTheLimitOnDepth() {
    assertThat(
            table
                .plan("SELECT sum(b)" + " + a".repeat(250) + " FROM t GROUP BY a")
                .schema()
                .types())
        .containsExactly(BIGINT);
    Expression deep = expression("a");
    for (int i = 0; i < 100_000; i++) {
      deep = Expression.Call.of("negative", deep);
    }
    Query query = new Query.WithColumn(T, "c", deep);
    assertThatThrownBy(() -> table.analyzer.analyze(query))
        .hasMessageContaining("NESTING_TOO_DEEP");
  }

  @Test
  void queriesThatDoubleAtEachLevelAreRefused() {
    assertThatThrownBy(
            () ->
                table.plan(
                    "SELECT "
                        + "CASE ".repeat(60)
                        + "a"
                        + " WHEN 1 THEN 1 WHEN 2 THEN 2 END".repeat(60)
                        + " FROM t"))
        .hasMessageContaining("EXPRESSION_TOO_LARGE");
    assertThatThrownBy(
            () -> table.plan("SELECT *, * FROM (".repeat(60) + "SELECT 1" + ")".repeat(60)))
        .hasMessageContaining("TOO_MANY_COLUMNS");
    assertThatThrownBy(
            () ->
                table.plan(
                    "SELECT struct(v AS x, v AS y) v FROM (".repeat(60)
                        + "SELECT 1 v"
                        + ")".repeat(60)))
        .hasMessageContaining("EXPRESSION_TOO_LARGE");
  }

  private String answer(Query query) {
    return OneRowTable.answer(table.analyzer.analyze(query));
  }

  private static Query select(Query input, String... items) {
    return new Query.Select(input, Stream.of(items).map(SqlParser::selectItem).toList());
  }

  private static Query filters(int count) {
    Expression condition = expression("true");
    Query query = T;
    for (int i = 0; i < count; i++) {
      query = new Query.Filter(query, condition);
    }
    return query;
  }

  private static String list(int count, IntFunction<String> element, String separator) {
    return IntStream.range(0, count).mapToObj(element).collect(joining(separator));
  }
}
