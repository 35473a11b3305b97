package dev.millrace.internal.python;

import static dev.millrace.Functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.DataFrame;
import dev.millrace.FlowDriver;
import dev.millrace.Row;
import dev.millrace.Session;
import dev.millrace.Udf;
import dev.millrace.errors.MillraceException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("external")
class PythonFunctionTest {
  private static final Path FILE = Path.of("src/test/python/functions.py");
  private static final String BATCH = "spark.sql.execution.arrow.maxRecordsPerBatch";

  private final Session session =
      Session.builder().config("spark.sql.session.timeZone", "Asia/Tokyo").build();
  private final DataFrame input =
      session.readStream().format("memory").name("in").schema("n INT").load();

  @AfterEach
  void noWorkerIsLeft() {
    await().until(() -> ProcessHandle.current().children().findAny().isEmpty());
  }

  private static FlowDriver backlog(FlowDriver driver, int... numbers) {
    return driver.backlog(() -> IntStream.of(numbers).forEach(n -> driver.send("in", n)));
  }

  private static List<Object> column(List<Row> rows, int index) {
    return rows.stream().map(row -> row.get(index)).toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyTypeComesBackUnchanged(boolean pandas) {
    String type =
        "b BOOLEAN, t TINYINT, h SMALLINT, i INT, l BIGINT, f FLOAT, d DOUBLE, m DECIMAL(30,2), s STRING, y BINARY, day DATE, at TIMESTAMP, ntz TIMESTAMP_NTZ,"
            + " span INTERVAL DAY TO SECOND, a ARRAY<STRUCT<at: TIMESTAMP, s: STRING>>, p MAP<STRING, ARRAY<INT>>";
    session
        .udf()
        .register(
            "same", (pandas ? Udf.pandas(FILE, "same") : Udf.python(FILE, "same")).returns(type));
    Instant at = Instant.parse("2026-01-02T03:04:05.000006Z");
    Row full =
        Row.of(
            true,
            (byte) -1,
            (short) 2,
            -3,
            1L << 40,
            1.5f,
            -2.5,
            new BigDecimal("-1234567890123456789012345.67"),
            "größe😀",
            new byte[] {0, -1},
            LocalDate.of(1969, 12, 31),
            at,
            LocalDateTime.of(2026, 1, 1, 0, 0),
            Duration.ofMillis(-1500),
            Arrays.asList(Row.of(at, null), null),
            Map.of("k", List.of(1, 2), "e", List.of()));
    Row empty = Row.of(new Object[full.size()]);
    List<Row> sent = IntStream.range(0, 40).mapToObj(i -> i % 3 == 0 ? full : empty).toList();
    DataFrame rows =
        session
            .readStream()
            .format("memory")
            .name("all")
            .schema(type)
            .load()
            .selectExpr("same(struct(*)) AS r")
            .selectExpr("r.*");
    try (FlowDriver driver = FlowDriver.of(rows).start()) {
      assertThat(driver.backlog(() -> sent.forEach(row -> driver.send("all", row))).output())
          .isEqualTo(sent);
      assertThat(driver.send("all", empty).output()).last().isEqualTo(empty);
    }
  }

  @Test
  void batchesHoldWhatIsReadyUpToTheLimitAndOutliveWatermarks() {
    session.udf().register("rows_in_batch", Udf.pandas(FILE, "rows_in_batch").returns("INT"));
    DataFrame rows =
        input
            .selectExpr("n", "timestamp_seconds(n) AS t")
            .withWatermark("t", "1 second")
            .where("n <> 2")
            .selectExpr("n", "rows_in_batch(n)", "t");
    try (FlowDriver driver = FlowDriver.of(rows).config(BATCH, "3").start()) {
      backlog(driver, 1, 2, 3, 4, 5, 6).send("in", 7);
      assertThat(column(driver.output(), 0)).containsExactly(1, 3, 4, 5, 6, 7);
      assertThat(column(driver.output(), 1)).containsExactly(3, 3, 3, 2, 2, 1);
    }
  }

  @Test
  void windowsCloseBehindABatchedCall() {
    session.udf().register("same", Udf.python(FILE, "same").returns("INT"));
    DataFrame rows =
        input
            .selectExpr("n", "timestamp_seconds(n) AS t")
            .withWatermark("t", "0 seconds")
            .where("same(n) > 1")
            .groupBy(expr("window(t, '10 seconds')"))
            .count();
    try (FlowDriver driver = FlowDriver.of(rows).outputMode("append").start()) {
      assertThat(column(backlog(driver, 1, 2, 3, 11, 25).output(), 1))
          .containsExactlyInAnyOrder(2L, 1L);
    }
  }

  @Test
  void callsNestAndStandInFiltersAndLambdasWhilePrinting(@TempDir Path folder) {
    Path closed = folder.resolve("closed");
    session
        .udf()
        .register(
            "add",
            Udf.python(FILE, "NoisyAdd")
                .option("step", "10")
                .option("closed", closed.toString())
                .returns("INT"));
    session.udf().register("clock", Udf.python(FILE, "clock").returns("STRING"));
    DataFrame rows =
        input
            .where("n > 1 AND add(n) < 14")
            .selectExpr(
                "add(add(n))",
                "add()",
                "transform(array(1), x -> add(x + n))[0]",
                "clock(timestamp_seconds(n))");
    try (FlowDriver driver = FlowDriver.of(rows).start()) {
      assertThat(backlog(driver, 1, 2, 4).output()).containsExactly(Row.of(22, 10, 13, "09:00:02"));
      assertThat(closed).doesNotExist();
    }
    assertThat(closed).exists();
  }

  @Test
  void onlyTheRowsAtFaultBecomeDeadLetters() {
    session.udf().register("divide", Udf.python(FILE, "divide").returns("INT"));
    try (FlowDriver driver = FlowDriver.of(input.selectExpr("divide(n)")).deadLetters().start()) {
      assertThat(column(backlog(driver, 1, 0, 2, 5, 3).output(), 0)).containsExactly(12, 6, 4);
      assertThat(column(driver.deadLetters(), driver.deadLetters().get(0).fieldIndex("offset")))
          .containsExactly(1L, 3L);
      assertThat(driver.deadLetters().get(0).toString())
          .contains("Traceback", "functions.py\", line", "ZeroDivisionError");
      assertThat(driver.deadLetters().get(1).toString()).contains("The result is no INT");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "die, exited with code 3. Its last output:",
    "hang, did not answer within 4000 ms",
    "too_short, returned 1 values for 2 rows",
    "absent, has no function `absent`"
  })
  void aBrokenWorkerFailsTheFlowDespiteDeadLetters(String function, String message) {
    Udf udf =
        function.equals("too_short") ? Udf.pandas(FILE, function) : Udf.python(FILE, function);
    session
        .udf()
        .register(
            "f", udf.returns("INT").timeout(Duration.ofSeconds(function.equals("hang") ? 4 : 60)));
    assertThatThrownBy(
            () -> {
              try (FlowDriver driver =
                  FlowDriver.of(input.selectExpr("f(n)")).deadLetters().start()) {
                backlog(driver, 1, 2);
              }
            })
        .isInstanceOf(MillraceException.class)
        .hasMessageContainingAll("`f`", message);
  }

  @Test
  void aMissingInterpreterOrFileIsNamed() {
    session
        .udf()
        .register("f", Udf.python(FILE, "same").returns("INT").interpreter("no-such-python"));
    assertThatThrownBy(() -> FlowDriver.of(input.selectExpr("f(n)")).start())
        .hasMessageContaining("cannot start `no-such-python`");
    assertThatThrownBy(
            () -> session.udf().register("g", Udf.python(Path.of("none.py"), "g").returns("INT")))
        .hasMessageContaining("none.py");
  }
}
