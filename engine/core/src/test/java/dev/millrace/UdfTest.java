package dev.millrace;

import static dev.millrace.Functions.col;
import static dev.millrace.Functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.udf.UDF1;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UdfTest {
  private static final List<String> EVENTS = new CopyOnWriteArrayList<>();

  private final Session session = Session.builder().build();
  private final DataFrame input =
      session.readStream().format("memory").name("in").schema("n INT, s STRING").load();

  @BeforeEach
  void forget() {
    EVENTS.clear();
  }

  static final class Scale implements UDF1<Long, Long> {
    private long factor;

    @Override
    public void open(Map<String, String> options) {
      EVENTS.add("open");
      factor = Long.parseLong(options.get("factor"));
    }

    @Override
    public Long call(Long value) {
      return value == null ? null : factor / value;
    }

    @Override
    public void close() {
      EVENTS.add("close");
    }
  }

  @Test
  void eachTaskOpensOnceAndCloses() {
    session.udf().register("scale", Udf.of(Scale.class).option("factor", "60"));
    DataFrame rows =
        input.selectExpr("SCALE(n)", "scale(2)", "transform(array(n), x -> scale(x + 1))[0]");
    assertThat(EVENTS).isEmpty();
    try (FlowDriver driver = FlowDriver.of(rows).partitions(2).start()) {
      driver.send("in", 3, "").send("in", null, "");
      assertThat(driver.output()).containsExactly(Row.of(20L, 30L, 15L), Row.of(null, 30L, null));
      assertThat(EVENTS).containsExactly("open", "open");
    }
    assertThat(EVENTS).containsExactly("open", "open", "close", "close");
  }

  @Test
  void lambdasTakeAndGiveStructsAndFeedAggregates() {
    UserDefinedFunction swap =
        session
            .udf()
            .register(
                "swap",
                (Row pair) -> Row.of(pair.getString("s"), List.of(pair.getInt("n"))),
                "STRUCT<s: STRING, all: ARRAY<INT>>");
    session.udf().register("seven", () -> 7, "BIGINT");
    DataFrame rows =
        input
            .select(swap.apply(expr("struct(n, s)")).as("p"))
            .groupBy(col("p.s"))
            .agg(expr("sum(p.all[0] + seven())"));
    try (FlowDriver driver = FlowDriver.of(rows).start()) {
      assertThat(driver.send("in", 1, "é").send("in", 2, "é").output())
          .containsExactly(Row.of("é", 8L), Row.of("é", 17L));
    }
  }

  @Test
  void equalCallsAreMergedButNotThoseOfAnotherFunction() {
    session.udf().register("f", (Integer n) -> EVENTS.add("f") ? n + 1 : 0, "INT");
    session.udf().register("g", (Integer n) -> n + 2, "INT");
    try (FlowDriver driver =
        FlowDriver.of(input.where("f(n) > 0").selectExpr("f(n)", "g(n)")).start()) {
      assertThat(driver.send("in", 1, "").output()).containsExactly(Row.of(2, 3));
      assertThat(EVENTS).containsExactly("f");
    }
  }

  @Test
  void aRowThatFailsIsADeadLetter() {
    session
        .udf()
        .register("scale", Udf.of(Scale.class).option("factor", "6000").returns("TINYINT"));
    try (FlowDriver driver = FlowDriver.of(input.selectExpr("scale(n)")).deadLetters().start()) {
      assertThat(driver.send("in", 0, "").send("in", 1, "").send("in", 100, "").output())
          .containsExactly(Row.of((byte) 60));
      assertThat(driver.deadLetters()).hasSize(2);
      assertThat(driver.deadLetters().get(0).toString())
          .contains("FAILED_EXECUTE_UDF", "/ by zero", "UdfTest.java:");
      assertThat(driver.deadLetters().get(1).toString())
          .contains("the result of `scale`", "tinyint");
    }
  }

  @Test
  void aFailedOpenStopsTheStart() {
    session.udf().register("scale", Udf.of(Scale.class).option("factor", "many"));
    assertThatThrownBy(() -> FlowDriver.of(input.selectExpr("scale(n)")).deadLetters().start())
        .hasMessageContainingAll("`scale` failed to open", "many");
  }

  @Test
  void mistakesAreRefusedBeforeAnythingRuns() {
    session.udf().register("scale", Udf.of(Scale.class));
    assertThatThrownBy(() -> input.selectExpr("scale(n, n)").columns())
        .hasMessageContaining("WRONG_NUM_ARGS");
    assertThatThrownBy(() -> input.selectExpr("scale(array(n))").columns())
        .hasMessageContaining("UNEXPECTED_INPUT_TYPE");
    assertThatThrownBy(() -> input.selectExpr("scael(n)").columns())
        .hasMessageContaining("`scale`");
    for (String taken : List.of("Scale", "upper", "sum", "explode")) {
      assertThatThrownBy(() -> session.udf().register(taken, Udf.of(Scale.class)))
          .hasMessageContaining("ROUTINE_ALREADY_EXISTS");
    }
    assertThatThrownBy(() -> session.udf().register("f", Udf.of(String.class)))
        .hasMessageContaining("`call` or `apply`");
    assertThatThrownBy(() -> session.udf().register("f", Udf.ofClass("no.Such")))
        .hasMessageContaining("CANNOT_LOAD_FUNCTION_CLASS");
    assertThatThrownBy(() -> session.udf().register("f", Udf.ofClass("no.Such", Path.of("no.jar"))))
        .hasMessageContaining("no.jar");
  }

  @Test
  void scalaClassesAndObjectsComeFromAJar(@TempDir Path folder) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("rules.scala"),
            """
        package rules
        case class Summary(total: BigDecimal, words: Seq[String], first: Option[Int])
        object Twice extends (Int => Int) { def apply(n: Int): Int = 2 * n }
        class Summarize extends AutoCloseable {
          private var suffix = ""
          def open(options: Map[String, String]): Unit = suffix = options("suffix")
          def call(n: Option[Int], words: Seq[String], price: BigDecimal, rates: Map[String, Int]): Summary =
            Summary(price * rates("a"), words.map(_ + suffix), n)
          def close(): Unit = System.setProperty("rules.closed", suffix)
        }
        class Sizes extends dev.millrace.udf.UDF1[String, Map[String, Array[Int]]] {
          def call(text: String) = Map(text -> Array(text.length))
        }
        """);
    Path jar = folder.resolve("rules.jar");
    assertThat(
            scala.tools.nsc.Main.process(
                new String[] {"-usejavacp", "-d", jar.toString(), source.toString()}))
        .isTrue();
    session.udf().register("twice", Udf.ofClass("rules.Twice", jar));
    session
        .udf()
        .register("sizes", Udf.ofClass("rules.Sizes", jar).returns("MAP<STRING, ARRAY<INT>>"));
    session
        .udf()
        .register(
            "summarize",
            Udf.ofClass("rules.Summarize", jar)
                .option("suffix", "!")
                .returns("total DECIMAL(5,1), words ARRAY<STRING>, first INT"));
    DataFrame rows =
        input.selectExpr("twice(n)", "sizes(s)", "summarize(n, split(s, ' '), 1.25, map('a', 3))");
    try (FlowDriver driver = FlowDriver.of(rows).start()) {
      assertThat(driver.send("in", 4, "a b").send("in", null, "c").output())
          .map(Row::toString)
          .containsExactly(
              "[8, {a b=[3]}, [3.8, [a!, b!], 4]]", "[null, {c=[1]}, [3.8, [c!], null]]");
    }
    assertThat(System.clearProperty("rules.closed")).isEqualTo("!");
  }
}
