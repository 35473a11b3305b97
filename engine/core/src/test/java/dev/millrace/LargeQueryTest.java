package dev.millrace;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Queries as programs generate them, from SQL text to results. */
class LargeQueryTest {
  private final Session session = Session.builder().build();
  @AutoClose private final Memory memory = new Memory();

  private List<String> run(String query) throws InterruptedException {
    memory.source.add(999).add(20_000);
    memory.read(session.readStream(), "n INT").createOrReplaceTempView("t");
    return memory.run(session.sql(query));
  }

  private static String repeat(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(joining(separator));
  }

  @Test
  void fiveHundredColumns() throws Exception {
    assertThat(run("SELECT " + repeat(500, ", ", i -> "concat('c', n + " + i + ")") + " FROM t"))
        .first()
        .isEqualTo("[" + repeat(500, ", ", i -> "c" + (999 + i)) + "]");
  }

  @Test
  void aThousandBranches() throws Exception {
    assertThat(
            run(
                "SELECT CASE "
                    + repeat(1_000, " ", i -> "WHEN n = %d THEN 'is %d'".formatted(i, i))
                    + " ELSE 'other' END FROM t"))
        .containsExactly("[is 999]", "[other]");
  }

  @Test
  void tenThousandCandidates() throws Exception {
    assertThat(
            run(
                "SELECT n IN (%s), string(n) IN (%s) FROM t"
                    .formatted(
                        repeat(10_000, ", ", Integer::toString),
                        repeat(10_000, ", ", i -> "'" + i + "'"))))
        .containsExactly("[true, true]", "[false, false]");
  }

  @Test
  void aThousandAlternatives() throws Exception {
    assertThat(run("SELECT n FROM t WHERE " + repeat(1_000, " OR ", i -> "n = " + i)))
        .containsExactly("[999]");
  }
}
