package dev.millrace.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipelineFileTest {
  private static final String PIPELINE =
      """
      name: counts
      storage: storage
      sources:
        events:
          format: kafka
          options: {kafka.bootstrap.servers: "127.0.0.1:1", subscribe: events, maxPartitions: 8}
      sinks:
        out: {format: console}
      flows:
        - name: counts
          target: out
          spark_conf: {spark.sql.shuffle.partitions: 20}
          sql: |
            SELECT key, count(*)
            FROM events GROUP BY key
      """;

  @TempDir Path folder;

  private Cli explain(String text) throws IOException {
    return Cli.run("explain", Files.writeString(folder.resolve("p.yaml"), text));
  }

  @Test
  void explainCountsSlots() throws IOException {
    assertThat(explain(PIPELINE).out())
        .contains("Flow counts: 8 + 20 = 28 slots", "State `aggregate by key`");
    assertThat(explain(PIPELINE.replace(", count(*)", "").replace("GROUP BY key", "")).out())
        .contains("Flow counts: 8 slots");
    assertThat(folder.resolve("storage")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      GROUP BY key    | GROUP BY kye    | p.yaml:15:28 | `key`
      FROM events     | FROM evnts      | p.yaml:15:12 | `events`
      SELECT key,     | SELECT key,,    | p.yaml:14:18 | PARSE_SYNTAX_ERROR
      maxPartitions   | maxPartition    | p.yaml:6:74  | `maxPartitions`
      format: kafka   | format: kafak   | p.yaml:4:3   | `kafka`
      sinks:          | sink:           | p.yaml:7:1   | `sinks`
      target: out     | target: otu     | p.yaml:11:5  | `out`
      partitions: 20  | partitions: many | p.yaml:12:48 | many
      storage: storage | storage: ${NO_SUCH_VARIABLE} | p.yaml:2:10 | is not set
      """)
  void aMistakeIsReportedWithItsPlaceAndFix(String right, String wrong, String place, String fix)
      throws IOException {
    Cli result = explain(PIPELINE.replace(right, wrong));

    assertThat(result.err()).contains(place + ":", fix).doesNotContain("\tat ");
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
  }

  @Test
  void explainSaysWhichKafkaClientIsUsedAndWhy() throws IOException {
    assertThat(explain(PIPELINE + "spark_conf: {millrace.kafka.client: auto}").out())
        .contains("Uses the direct Kafka client");
    assertThat(explain(PIPELINE + "spark_conf: {millrace.kafka.client: stock}").out())
        .contains("Uses the stock Kafka client: `millrace.kafka.client` is `stock`");
    assertThat(
            explain(
                    PIPELINE.replace(
                        "partitions: 20", "partitions: 20, millrace.kafka.client: stock"))
                .err())
        .contains("p.yaml:12:", "Move it to the pipeline's `spark_conf`");
  }

  @Test
  void aSchemaMayBeBareJson() throws IOException {
    String pipeline =
        PIPELINE
            .replace("format: kafka", "format: json")
            .replaceFirst(
                "options: .*",
                "schema: {\"properties\": {\"key\": {\"type\": \"string\"}}}\n    options: {path: '"
                    + folder.toString().replace("\\", "/")
                    + "'}");

    assertThat(explain(pipeline).out()).contains("Flow counts");
    assertThat(explain(pipeline.replace("string", "text")).err())
        .contains("p.yaml:6:45:", "#/properties/key/type");
  }

  @Test
  void filesAsEditorsSaveThemMeanTheSame() throws IOException {
    String clean = explain(PIPELINE).out();
    Path utf16 = Files.writeString(folder.resolve("wide.yaml"), PIPELINE, StandardCharsets.UTF_16);

    assertThat(
            explain(
                    "\uFEFF---\r\n"
                        + PIPELINE.replace("\n", "\r\n\r\n").replace("sources:", "Sources:"))
                .out())
        .isEqualTo(clean)
        .isNotEmpty();
    assertThat(Cli.run("explain", utf16).out()).isEqualTo(clean);
  }

  @Test
  void anErrorNextToASecretDoesNotShowIt() throws IOException {
    assertThat(
            explain(
                    PIPELINE.replace(
                        "subscribe:", "kafka.ssl.key.password: \"hunter2\", subscrbe:"))
                .err())
        .contains("`subscribe`")
        .doesNotContain("hunter2");
  }

  @Test
  void aMissingFileAndAnUnknownCommandExitWithTwo() {
    assertThat(Cli.run("run", folder.resolve("absent.yaml")))
        .matches(result -> result.exitCode() == 2 && result.err().contains("no such file"));
    assertThat(Cli.run("explian"))
        .matches(result -> result.exitCode() == 2 && result.err().contains("explain"));
  }
}
