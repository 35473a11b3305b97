package dev.millrace.internal.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Query;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlParserTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiterString = "==>",
      quoteCharacter = '§',
      textBlock =
          """
      a + b * -c - d                 ==> -(+(a, *(b, negative(c))), d)
      a OR NOT b AND c OR d          ==> or(a, and(not(b), c), d)
      a || b = c                     ==> =(concat(a, b), c)
      a != b                         ==> not(=(a, b))
      a NOT BETWEEN 1 AND 2 AND b    ==> and(not(between(a, 1, 2)), b)
      a & b | c >> 1                 ==> |(&(a, b), >>(c, 1))
      a IS NOT TRUE                  ==> not(<=>(a, true))
      v.3ds + `a``b`.select          ==> +(v.3ds, a`b.select)
      day + timestamp + offset       ==> +(+(day, timestamp), offset)
      a /* x /* y */ z */ + b -- c   ==> +(a, b)
      SUBSTRING(a FROM 1 FOR 2)      ==> substring(a, 1, 2)
      timestampadd(DAY, 1, a)        ==> timestampadd('DAY', 1, a)
      """)
  void readsOperatorsByPrecedence(String sql, String tree) {
    assertThat(tree(SqlParser.expression(sql))).isEqualTo(tree);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '§',
      textBlock =
          """
      -2147483648                       | int                    | -2147483648
      2147483648                        | bigint                 | 2147483648
      9223372036854775808               | decimal(19,0)          | 9223372036854775808
      0.010                             | decimal(3,3)           | 0.010
      1e2                               | double                 | 100.0
      -128y                             | tinyint                | -128
      'it''s' "\\\\" r'\\n'             | string                 | it's\\\\n
      INTERVAL 1 DAY -2 HOURS           | interval day to hour   | PT22H
      INTERVAL '-1 02:03' DAY TO MINUTE | interval day to minute | PT-26H-3M
      INTERVAL '1.5 seconds'            | interval second        | PT1.5S
      """)
  void typesLiterals(String sql, String type, String value) {
    Literal literal = ((Expression.Constant) SqlParser.expression(sql)).literal();

    assertThat(literal.type().simpleString()).isEqualTo(type);
    assertThat(literal.value()).hasToString(value);
  }

  @Test
  void readsSchemasInBothForms() {
    StructType schema =
        SqlParser.schema("id LONG NOT NULL, `a b` map<string,array<dec(5,2)>> COMMENT 'x'");

    assertThat(schema.simpleString())
        .isEqualTo("struct<id:bigint,a b:map<string,array<decimal(5,2)>>>");
    assertThat(SqlParser.schema("STRUCT<id: BIGINT, `a b`: MAP<STRING, ARRAY<DECIMAL(5, 2)>>>"))
        .isEqualTo(schema);
    assertThatThrownBy(() -> SqlParser.schema("ARRAY<INT>"))
        .hasMessageContaining("INVALID_SCHEMA.NON_STRUCT_TYPE");
  }

  @Test
  void readsTextAsEditorsSaveIt() {
    assertThat(SqlParser.query("\uFEFFselect\u00A0a -- note\r\n\r\nfrom t;\r\n"))
        .isInstanceOfSatisfying(
            Query.Select.class,
            select -> assertThat(((Query.Named) select.input()).name()).isEqualTo("t"));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '§',
      textBlock =
          """
      SELECT a FROM t ORDER BY a               | UNSUPPORTED_FEATURE        | it cannot be sorted
      SELECT a FROM t LIMIT 5                  | UNSUPPORTED_FEATURE        | LIMIT is not supported
      SELECT a FROM t OFFSET 5                 | UNSUPPORTED_FEATURE        | OFFSET is not supported
      SELECT a FROM t EXCEPT SELECT a FROM u   | UNSUPPORTED_FEATURE        | could withdraw
      SELECT a FROM t GROUP BY a WITH ROLLUP   | UNSUPPORTED_FEATURE        | one flow for each grouping
      SELECT a FROM t GROUP BY GROUPING SETS (a) | UNSUPPORTED_FEATURE      | one flow for each grouping
      SELECT a FROM t WHERE a = (SELECT 1)     | UNSUPPORTED_FEATURE        | only in FROM or WITH
      INSERT INTO u SELECT 1                   | UNSUPPORTED_FEATURE        | one SELECT
      SELCT a FROM t                           | PARSE_SYNTAX_ERROR         | meant to be SELECT
      SELECT a FORM t                          | PARSE_SYNTAX_ERROR         | meant to be FROM
      SELECT a, FROM t                         | TRAILING_COMMA_IN_SELECT   | Remove the comma
      SELECT 'a FROM t                         | PARSE_SYNTAX_ERROR         | never closed
      SELECT ‘a’                               | PARSE_SYNTAX_ERROR         | straight quotes
      SELECT (a                                | PARSE_SYNTAX_ERROR         | the end of the text
      SELECT 1 /* a                            | UNCLOSED_BRACKETED_COMMENT | never ends
      -- nothing                               | PARSE_EMPTY_STATEMENT      | empty
      SELECT CAST(a AS STRNG)                  | UNSUPPORTED_DATATYPE       | The nearest name is `STRING`
      SELECT CAST(a AS ARRAY)                  | INCOMPLETE_TYPE_DEFINITION.ARRAY | ARRAY<INT>
      SELECT 128Y                              | INVALID_NUMERIC_LITERAL_RANGE | wider type
      WITH u AS (SELECT 1), U AS (SELECT 2) SELECT 3 | DUPLICATED_CTE_NAMES | twice
      """)
  void explainsWhatItRefuses(String sql, String errorClass, String advice) {
    assertThatThrownBy(() -> SqlParser.query(sql))
        .hasMessageStartingWith("[" + errorClass + "]")
        .hasMessageContaining(advice);
  }

  @Test
  void marksThePlaceAfterWideCharacters() {
    assertThatThrownBy(() -> SqlParser.query("SELECT '😀'\nFROM t LIMIT 1"))
        .hasMessageEndingWith("Line 2, column 8:\n    FROM t LIMIT 1\n           ^^^^^");
  }

  @Test
  void refusesLongAndDeepText() {
    assertThat(
            tree(
                SqlParser.expression(
                    "(".repeat(SqlText.MAX_NESTING) + "a" + ")".repeat(SqlText.MAX_NESTING))))
        .isEqualTo("a");
    assertThatThrownBy(() -> SqlParser.query(" ".repeat(SqlText.MAX_CHARS + 1)))
        .hasMessageContaining("SQL_TOO_LONG");
    for (String level :
        List.of("(", "f(", "NOT ", "- ", "a + ", "a.", "CASE WHEN a THEN ", "x -> ", "a[")) {
      assertThatThrownBy(() -> SqlParser.expression(level.repeat(20_000) + "a"), level)
          .hasMessageContaining("NESTING_TOO_DEEP");
    }
    assertThatThrownBy(() -> SqlParser.query("SELECT * FROM (".repeat(20_000)))
        .hasMessageContaining("NESTING_TOO_DEEP");
    for (String level : List.of("ARRAY<", "STRUCT<a:", "MAP<INT,")) {
      String type = level.repeat(20_000) + "INT" + ">".repeat(20_000);
      assertThatThrownBy(() -> SqlParser.dataType(type), level)
          .hasMessageContaining("NESTING_TOO_DEEP");
      assertThatThrownBy(() -> SqlParser.expression("a::" + type), level)
          .hasMessageContaining("NESTING_TOO_DEEP");
    }
    assertThat(SqlParser.dataType("ARRAY<".repeat(50) + "INT" + ">".repeat(50)))
        .isInstanceOf(ArrayType.class);
  }

  @Test
  void damagedQueriesParseOrGetAnErrorWithItsPlace() {
    List<String> words =
        List.of(
            ("WITH u ( n ) AS ( SELECT * EXCEPT ( v . x ) , CASE a WHEN 1.5 THEN 'b' END FROM t WATERMARK c DELAY OF INTERVAL 1 DAY )"
                    + " SELECT CAST ( n AS DECIMAL ( 5 , 2 ) ) , f ( x -> x [ 0 ] ) FROM u WHERE n NOT IN ( - 1 ) GROUP BY ALL HAVING n IS NULL")
                .split(" "));
    Random random = new Random(1);
    for (int round = 0; round < 1_000; round++) {
      List<String> damaged = new ArrayList<>(words);
      Collections.swap(damaged, random.nextInt(words.size()), random.nextInt(words.size()));
      String sql =
          String.join(
              " ",
              damaged.subList(0, round % 2 == 0 ? words.size() : random.nextInt(words.size())));
      try {
        SqlParser.query(sql);
      } catch (AnalysisException e) {
        assertThat(e.getMessage()).as(sql).contains("Line 1, column");
      }
    }
  }

  private static String tree(Expression expression) {
    if (expression instanceof Expression.Call call) {
      return call.arguments().stream()
          .map(SqlParserTest::tree)
          .collect(joining(", ", call.function() + "(", ")"));
    }
    return expression instanceof Expression.Name name
        ? String.join(".", name.parts())
        : ((Expression.Constant) expression).literal().toString();
  }
}
