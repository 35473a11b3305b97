package dev.millrace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.errors.AnalysisException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AggregateFunctionsTest {
  private final Session session =
      Session.builder().config("spark.sql.shuffle.partitions", "1").build();
  @AutoClose private final Memory memory = new Memory();

  private DataFrame rows() {
    memory
        .source
        .add(null, "b", 0.0, new BigDecimal("1.25"))
        .add(1, "a", -0.0, new BigDecimal("1.25"))
        .add(1, "c", Double.NaN, new BigDecimal("2.50"))
        .add(4, null, 1.5, new BigDecimal("-3.00"))
        .add(2, "a", Double.NaN, new BigDecimal("9.75"))
        .add(7, "b", null, null);
    return memory.read(session.readStream(), "i INT, s STRING, d DOUBLE, m DECIMAL(3,2)");
  }

  private static Map<String, String> answers(boolean errors) throws IOException {
    try (InputStream file =
        AggregateFunctionsTest.class.getResourceAsStream("aggregate-answers.txt")) {
      return new String(requireNonNull(file).readAllBytes(), UTF_8)
          .lines()
          .skip(1)
          .map(line -> line.split(" ==> ", 2))
          .filter(pair -> Character.isUpperCase(pair[1].charAt(0)) == errors)
          .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }
  }

  @Test
  void answersAreSparks() throws Exception {
    Map<String, String> expected = answers(false);
    List<String> calls = List.copyOf(expected.keySet());
    String all =
        calls.stream()
            .map(call -> "typeof(" + call + "), ' ', coalesce(string(" + call + "), 'NULL')")
            .collect(joining(", '|', ", "concat(", ")"));
    List<String> output = memory.run(rows().selectExpr(all));
    String last = output.get(output.size() - 1);
    String[] found = last.substring(1, last.length() - 1).split("\\|", -1);
    assertThat(
            IntStream.range(0, found.length)
                .boxed()
                .filter(i -> !found[i].equals(expected.get(calls.get(i))))
                .map(
                    i -> calls.get(i) + " gave " + found[i] + ", not " + expected.get(calls.get(i)))
                .toList())
        .isEmpty();
    assertThat(found).hasSameSizeAs(calls);
  }

  @Test
  void mistakesHaveSparksErrorClasses() throws Exception {
    DataFrame rows = rows();
    assertThat(answers(true))
        .allSatisfy(
            (call, errorClass) ->
                assertThatThrownBy(() -> rows.selectExpr(call).schema(), call)
                    .isInstanceOf(AnalysisException.class)
                    .hasMessageContaining(errorClass));
  }

  @Test
  void dataFrameFunctionsHaveSparksColumnNames() throws Exception {
    Column i = Functions.col("i");
    DataFrame result =
        rows()
            .groupBy()
            .agg(
                Functions.countDistinct("i", "s"),
                Functions.sum_distinct(i),
                Functions.first("i", true),
                Functions.approx_count_distinct(i, 0.1),
                Functions.array_agg(i),
                Functions.max_by(Functions.col("s"), i, 2),
                Functions.expr("approx_percentile(i, 0.5)"));
    assertThat(result.schema())
        .isEqualTo(
            "struct<count(DISTINCT i, s):bigint,sum(DISTINCT i):bigint,first(i):int,approx_count_distinct(i):bigint,collect_list(i):array<int>,max_by(s, i, 2):array<string>,approx_percentile(i, 0.5, 10000):int>");
    assertThat(memory.run(result)).endsWith("[4, 14, 1, 4, [1, 1, 4, 2, 7], [b, null], 2]");
  }

  @Test
  void aRepeatedValueChangesNoDistinctResult() throws Exception {
    assertThat(memory.run(rows().selectExpr("count(DISTINCT s)", "collect_set(s)")))
        .containsExactly("[1, [b]]", "[2, [b, a]]", "[3, [b, a, c]]");
  }
}
