package dev.millrace;

import static dev.millrace.Functions.col;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streaming.StreamingQuery;
import dev.millrace.streaming.StreamingQueryProgress;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RelationalTest {
  private final Session session =
      Session.builder().config("spark.sql.shuffle.partitions", "2").build();
  @AutoClose private final Memory memory = new Memory();

  private DataFrame table(String schema) {
    DataFrame rows = memory.read(session.readStream(), schema);
    rows.createOrReplaceTempView("t");
    return rows;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      SELECT 0, explode(array(1, 2)), posexplode(map('a', 3))         | [0, 1, 0, a, 3] [0, 2, 0, a, 3]
      SELECT posexplode_outer(CAST(NULL AS ARRAY<INT>))               | [null, null]
      SELECT posexplode(array(5, 6)) AS (p, v), p + v                 | [0, 5, 5] [1, 6, 7]
      SELECT inline(array(struct(1, 'a'), NULL))                      | [1, a] [null, null]
      SELECT stack(3, 1, 'a', NULL, 'b', 3)                           | [1, a] [null, b] [3, null]
      SELECT json_tuple('{"a":1.50,"b":[1, {}],"c":"x"}', 'c', 'a', 'b', 'z', 'c') | [x, 1.5, [1,{}], null, x]
      SELECT json_tuple('{"a":1,"b":', 'a')                           | [null]
      SELECT explode(array(count(*), 7)), max(col1) FROM VALUES 4 GROUP BY ALL | [1, 4] [7, 4]
      SELECT * FROM VALUES 1 LATERAL VIEW OUTER explode(array()) e    | [1, null]
      SELECT e.x FROM explode(array(1, 2)) e(x) WHERE x > 1           | [2]
      SELECT y FROM VALUES (array(array(1), array(2, 3))) v(a) LATERAL VIEW explode(a) AS x LATERAL VIEW explode(x) e y | [1] [2] [3]
      VALUES (1, 'a'), (2.5, NULL)                                    | [1.0, a] [2.5, null]
      SELECT typeof(a) FROM (SELECT 1 a UNION ALL (SELECT '2'))       | [bigint] [bigint]
      WITH c AS (VALUES ('1', true), ('x', false)), n AS (SELECT CAST(col1 AS INT) i, col2 FROM c) SELECT i FROM n WHERE col2 UNION ALL SELECT 0 FROM n WHERE NOT col2 | [1] [0]
      """)
  void answersAsSparkDoes(String query, String rows) throws Exception {
    assertThat(String.join(" ", memory.run(session.sql(query)))).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      SELECT explode(1)                                     | UNEXPECTED_INPUT_TYPE
      SELECT explode(array(1)) + 1                          | NESTED_IN_EXPRESSIONS
      SELECT explode(explode(array(array(1))))              | NESTED_IN_EXPRESSIONS
      SELECT 1 FROM VALUES 1 WHERE explode(array(true))     | OUTSIDE_SELECT
      SELECT explode(array(1)) e, count(*) GROUP BY e       | OUTSIDE_SELECT
      SELECT explode(map(1, 2)) AS a                        | UDTF_ALIAS_NUMBER_MISMATCH
      SELECT 1 AS (a, b)                                    | MULTI_ALIAS_WITHOUT_GENERATOR
      SELECT * FROM VALUES 1 LATERAL VIEW typeof(1) e       | NOT_GENERATOR
      SELECT stack(2, 1, 2L)                                | STACK_COLUMN_DIFF_TYPES
      VALUES (1, 2), (3)                                    | INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH
      VALUES 1, 'a'                                         | INCOMPATIBLE_TYPES_IN_INLINE_TABLE
      SELECT 1 UNION ALL SELECT 1, 2                        | NUM_COLUMNS_MISMATCH
      SELECT 1 UNION ALL SELECT true                        | INCOMPATIBLE_COLUMN_TYPE
      """)
  void refusesMistakes(String query, String errorClass) {
    assertThatThrownBy(() -> session.sql(query)).hasMessageContaining(errorClass + "]");
  }

  @Test
  void filtersAndJsonPruningPassThroughAGenerator() throws Exception {
    table("json STRING");
    memory
        .source
        .add("{\"id\":1,\"unread\":\"no number\",\"tags\":[\"7\",\"8\"]}")
        .add("{\"id\":2,\"tags\":[\"no number\"]}");
    DataFrame rows =
        session.sql(
            """
        SELECT v.id, n FROM (SELECT from_json(json, 'id INT, unread INT, tags ARRAY<STRING>') v FROM t)
        LATERAL VIEW explode(CAST(v.tags AS ARRAY<INT>)) AS n WHERE n > 7 AND v.id = 1""");
    StreamingQuery query = memory.write(rows).trigger(Trigger.availableNow()).start();
    query.awaitTermination();

    assertThat(memory.rows()).containsExactly("[1, 8]");
    assertThat(query.recentProgress())
        .isNotEmpty()
        .allMatch(progress -> !progress.sink().metrics().containsKey("numMalformedRecords"));
  }

  @Test
  void aSourceNamedTwiceIsReadOnceAndFeedsOneAggregate() throws Exception {
    table("k STRING, v INT");
    memory.source.add("a", 1).add("a", 2);
    DataFrame rows =
        session.sql(
            "SELECT k, sum(v) FROM (SELECT * FROM t UNION ALL SELECT k, v * 10L FROM t) GROUP BY k");
    StreamingQuery query = memory.write(rows).trigger(Trigger.availableNow()).start();
    query.awaitTermination();

    assertThat(memory.rows()).hasSize(4).endsWith("[a, 33]");
    assertThat(
            query.recentProgress().stream().mapToLong(StreamingQueryProgress::numInputRows).sum())
        .isEqualTo(2);
  }

  @Test
  void unionsThatKeepDoublingAreRefusedAtOnce() {
    table("v INT");
    String doublings =
        IntStream.range(0, 60)
            .mapToObj(
                i ->
                    ", c%d AS (SELECT v + 1 v FROM c%d UNION ALL SELECT v FROM c%d)"
                        .formatted(i + 1, i, i))
            .collect(joining());
    DataFrame rows =
        session.sql("WITH c0 AS (SELECT v FROM t)" + doublings + " SELECT count(*) FROM c60");
    assertThatThrownBy(() -> memory.run(rows)).hasMessageContaining("TOO_MANY_BRANCHES");
  }

  @Test
  void dataFramesGenerateAndUnite() throws Exception {
    DataFrame rows = table("id INT, tags ARRAY<STRING>");
    memory.source.add(1, List.of("a", "b"));
    DataFrame tags = rows.withColumn("tags", Functions.explode(col("tags")));
    DataFrame numbered =
        rows.select(Functions.posexplode(col("tags")).as(new String[] {"ID", "tags"}));

    assertThat(memory.run(tags.union(numbered)))
        .containsExactly("[1, a]", "[1, b]", "[0, a]", "[1, b]");
  }

  @Test
  void unionByNameMatchesColumnsAndFields() throws Exception {
    DataFrame rows = table("id INT");
    memory.source.add(1);
    DataFrame left = rows.selectExpr("id", "named_struct('a', 1, 'b', 2) s");
    DataFrame right = rows.selectExpr("named_struct('b', 3L, 'c', 4) s", "'x' extra", "id + 1 ID");

    assertThatThrownBy(() -> left.unionByName(right)).hasMessageContaining("`extra`");
    assertThat(memory.run(left.unionByName(right, true).selectExpr("id", "s.*", "extra")))
        .containsExactly("[1, 1, 2, null, null]", "[2, null, 3, 4, x]");
  }
}
