package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streaming.StreamingQueryException;
import java.math.BigDecimal;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AggregateTest {
  private final Session session =
      Session.builder().config("spark.sql.shuffle.partitions", "1").build();
  @AutoClose private final Memory memory = new Memory();
  @TempDir Path checkpoints;

  private DataFrame sql(String schema, String query) {
    memory.read(session.readStream(), schema).createOrReplaceTempView("t");
    return session.sql(query);
  }

  @Test
  void eachRowThatChangesAResultIsAnswered() throws Exception {
    memory.source.add("a", 5).add("a", 3).add("a", 9).add(null, null);
    assertThat(memory.run(sql("k STRING, v INT", "SELECT k, max(v) FROM t GROUP BY k")))
        .containsExactly("[a, 5]", "[a, 9]", "[null, null]");
  }

  @Test
  void resultsHaveSparksTypesAndIgnoreNulls() throws Exception {
    memory.source.add(1, new BigDecimal("1.25")).add(null, null).add(2, new BigDecimal("0.50"));
    DataFrame rows =
        sql(
            "i INT, d DECIMAL(5,2)",
            "SELECT count(*) n, count(i) c, sum(i) s, avg(i) a, sum(d) ds, avg(d) da, min(d) m FROM t");

    assertThat(rows.schema())
        .isEqualTo(
            "struct<n:bigint,c:bigint,s:bigint,a:double,ds:decimal(15,2),da:decimal(9,6),m:decimal(5,2)>");
    assertThat(memory.run(rows)).endsWith("[3, 2, 3, 1.5, 1.75, 0.875000, 0.50]");
  }

  @Test
  void equalValuesAreOneKey() throws Exception {
    memory
        .source
        .add(0.0)
        .add(-0.0)
        .add(Double.NaN)
        .add(Double.longBitsToDouble(0x7ff8000000000001L));
    assertThat(memory.run(sql("k DOUBLE", "SELECT k, count(*) n FROM t GROUP BY k HAVING n > 1")))
        .containsExactly("[0.0, 2]", "[NaN, 2]");
  }

  @Test
  void anOverflowStopsTheFlow() {
    memory.source.add(Long.MAX_VALUE).add(1L);
    assertThatThrownBy(() -> memory.run(sql("v BIGINT", "SELECT sum(v) FROM t")))
        .isInstanceOf(StreamingQueryException.class)
        .hasMessageContaining("ARITHMETIC_OVERFLOW");
  }

  @Test
  void whatNeedsARetractionIsRefused() {
    assertThatThrownBy(
            () ->
                memory.run(
                    sql("k STRING", "SELECT sum(n) FROM (SELECT k, count(*) n FROM t GROUP BY k)")))
        .hasMessageContaining("NEEDS_RETRACTION");
    assertThatThrownBy(
            () ->
                memory.run(
                    memory.write(sql("k STRING", "SELECT count(*) FROM t")).outputMode("append")))
        .hasMessageContaining("STREAMING_OUTPUT_MODE");
  }

  @Test
  void stateFollowsItsMeaningAcrossAnEditAndAnotherParallelism() throws Exception {
    String schema = "k STRING, amount INT, fee INT";
    memory.source.add("a", 100, 3);
    memory.run(checkpointed(sql(schema, "SELECT k, sum(amount), sum(fee) FROM t GROUP BY k")));
    memory.source.add("a", 1, 1);

    assertThat(
            memory.run(
                checkpointed(
                        sql(
                            schema,
                            "SELECT sum(fee), sum(amount), k FROM t WHERE fee > 0 GROUP BY k"))
                    .config("spark.sql.shuffle.partitions", "4")))
        .containsExactly("[4, 101, a]");
  }

  private DataStreamWriter checkpointed(DataFrame rows) {
    return memory.write(rows).option("checkpointLocation", checkpoints.toString());
  }
}
