package dev.millrace.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineTablesTest {
  private static final String JSON =
      """
      {"continuous": false, "spark_conf": {"spark.sql.session.timeZone": "utc", "spark.sql.shuffle.partitions": 1.0},
       "tables": {"shops": {"format": "csv", "options": {"path": "shops.csv", "header": true}}},
       "sinks": {"out": {"format": "csv", "options": {"path": "out"}}},
       "flows": [{"name": "copy", "target": "out", "sql": "SELECT name, id FROM shops"}]}
      """;

  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"%s", "```json\n// The shops\n%s```\n", "\u00A0\u00A0%s"})
  void aPastedPipelineReadsATable(String wrapping) throws IOException {
    Files.writeString(folder.resolve("shops.csv"), "id;name\n7;Kiosk\n");
    Cli run = Cli.run("run", Files.writeString(folder.resolve("p.json"), wrapping.formatted(JSON)));
    assertThat(run.exitCode()).as(run.err()).isZero();
    try (Stream<Path> parts = Files.list(folder.resolve("out"))) {
      assertThat(parts).singleElement().satisfies(part -> assertThat(part).hasContent("Kiosk,7"));
    }
  }
}
