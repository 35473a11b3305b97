package dev.millrace.internal.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlCommandTest {
  private static final String SCRIPT =
      """
      SET spark.sql.session.timeZone = UTC;
      CREATE TEMP VIEW noon AS SELECT TIMESTAMP '2026-01-01 12:00:00Z' AS t, 'größe' AS s;
      SET TIME ZONE 'Asia/Tokyo';
      SELECT * FROM noon;
      SELECT 1 / 0;
      SELECT nothing FROM noon;
      SELECT 2 AS last
      """;

  @TempDir Path folder;

  private List<String> run(int exitCode, Object... arguments) throws Exception {
    try (Launched sql = Launched.start(folder, arguments)) {
      try (OutputStream input = sql.process().getOutputStream()) {
        input.write(SCRIPT.getBytes(UTF_8));
      }
      assertThat(sql.exitCode()).as(sql.output()).isEqualTo(exitCode);
      return sql.output().lines().toList();
    }
  }

  @Test
  void stopsAtTheFirstFailure() throws Exception {
    assertThat(run(1, "sql"))
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .isEqualTo("{\"t\":\"2026-01-01T21:00:00.000+09:00\",\"s\":\"größe\"}"),
            line -> assertThat(line).startsWith("{\"error\":\"[DIVIDE_BY_ZERO]"));
  }

  @Test
  void keepsGoingWhenAsked() throws Exception {
    List<String> lines = run(2, "sql", "--keep-going");

    assertThat(lines).hasSize(4).endsWith("{\"last\":2}");
    assertThat(lines.get(2)).startsWith("{\"error\":\"[UNRESOLVED_COLUMN");
  }
}
