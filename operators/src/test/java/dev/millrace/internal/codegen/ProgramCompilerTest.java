package dev.millrace.internal.codegen;

import static dev.millrace.internal.function.Evaluation.SQL;
import static dev.millrace.internal.function.Evaluation.apply;
import static dev.millrace.internal.function.Evaluation.assertFails;
import static dev.millrace.internal.function.Evaluation.expression;
import static dev.millrace.internal.function.Evaluation.literal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.expr.RowFunction;
import dev.millrace.internal.function.Evaluation;
import dev.millrace.internal.row.Allocations;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.StructType;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgramCompilerTest {
  private static final StructType INPUT =
      (StructType) Evaluation.type("n int, s string, a array<int>");
  private static final Expr NUMBER = new ColumnRef(0, INPUT.type(0));
  private static final Expr TEXT = new ColumnRef(1, INPUT.type(1));
  private static final Expr ARRAY = new ColumnRef(2, INPUT.type(2));

  private final AtomicLong calls = new AtomicLong();

  private RowFunction compile(Program program) {
    return ProgramCompiler.compile(program)
        .newFunction(new FunctionContext(calls::incrementAndGet, calls::incrementAndGet));
  }

  @Test
  void aDefinitionIsEvaluatedOnceAndOnlyIfNeeded() {
    Expr defined = new ColumnRef(3, AtomicType.STRING);
    Program program =
        new Program(
            INPUT,
            List.of(expression("sample_counted", TEXT), expression("sample_fail")),
            List.of(expression(">", NUMBER, 0), expression("!=", defined, "x")),
            List.of(defined, defined));
    RowFunction function = compile(program);
    assertThat(apply(function, program, 0, "a", null)).isNull();
    assertThat(apply(function, program, null, "a", null)).isNull();
    assertThat(calls).hasValue(0);
    assertThat(apply(function, program, 1, "a", null)).containsExactly("a", "a");
    assertThat(apply(function, program, 1, "x", null)).isNull();
    assertThat(apply(function, program, 1, "b", null)).containsExactly("b", "b");
    assertThat(calls).hasValue(3);
  }

  @Test
  void equalSubexpressionsAreEvaluatedOnceForARowEvenInALambda() {
    Program program =
        Program.project(
            INPUT,
            List.of(
                expression(
                    "if", expression(">", NUMBER, 0), expression("sample_counted", TEXT), "none"),
                expression(
                    "sample_map",
                    ARRAY,
                    SQL.lambda(
                        1,
                        x ->
                            expression(
                                "sample_join", x.get(0), expression("sample_counted", TEXT))))));
    RowFunction function = compile(program);
    assertThat(apply(function, program, 1, "a", List.of(1, 2)))
        .containsExactly("a", List.of("1a", "2a"));
    assertThat(apply(function, program, 0, "b", List.of(1, 2)))
        .containsExactly("none", List.of("1b", "2b"));
    assertThat(apply(function, program, 0, "c", List.of())).containsExactly("none", List.of());
    assertThat(calls).hasValue(2);
  }

  @Test
  void aConstantIsEvaluatedOnceAndFailsOnlyRowsThatReachIt() {
    Expr fails = expression("sample_fail");
    Program program =
        Program.project(
            INPUT,
            List.of(
                expression("sample_try", fails),
                expression(
                    "if", expression(">", NUMBER, 0), expression("sample_counted", "a"), fails)));
    RowFunction function = compile(program);
    for (int row = 0; row < 3; row++) {
      assertThat(apply(function, program, 1, null, null)).containsExactly(null, "a");
      assertFails("SAMPLE", () -> apply(function, program, 0, null, null));
    }
    assertThat(calls).hasValue(1);
  }

  @Test
  void whatIsNotDeterministicRunsWhereverItIsWritten() {
    Program program =
        new Program(
            INPUT,
            List.of(expression("sample_tick")),
            List.of(),
            List.of(
                expression("sample_tick"),
                expression("sample_nullif", expression("sample_tick"), 0L),
                expression(
                    "sample_map",
                    ARRAY,
                    SQL.lambda(1, x -> expression("sample_nullif", expression("sample_tick"), 0L))),
                expression(
                    "sample_map", ARRAY, SQL.lambda(1, x -> new ColumnRef(3, AtomicType.BIGINT)))));
    assertThat(apply(compile(program), program, 0, "", List.of(0, 0)))
        .containsExactly(1L, 2L, List.of(3L, 4L), List.of(5L, 5L));
  }

  @Test
  void textAndExtremeNumbersSurvive() {
    String text = "\"; */ \\u000a %s \n";
    Program program =
        Program.project(
            INPUT,
            List.of(
                literal(text), literal(Long.MIN_VALUE), literal(Integer.MIN_VALUE), literal(-0.0)));
    assertThat(Evaluation.run(program, 0, "", null))
        .containsExactly(text, Long.MIN_VALUE, Integer.MIN_VALUE, -0.0);
  }

  @Test
  void aRowAllocatesNothing() {
    Expr struct =
        expression(
            "named_struct",
            "n",
            expression("sample_last", NUMBER, 0.5),
            "s",
            expression("sample_join", TEXT, "!"));
    Program program =
        new Program(
            INPUT,
            List.of(),
            List.of(expression("in", TEXT, "a", "b")),
            List.of(
                SQL.key(List.of(struct)),
                SQL.field(struct, "s"),
                expression("sample_length", TEXT),
                expression("sample_try", SQL.subscript(ARRAY, NUMBER)),
                expression(
                    "sample_map",
                    ARRAY,
                    SQL.lambda(1, x -> expression("<", x.get(0), new BigDecimal("1.5")))),
                expression("<=>", ARRAY, ARRAY)));
    RowFunction function = compile(program);
    Row row = JavaValues.toRow(List.of(1, "a", List.of(1, 2)), INPUT);
    assertThat(function.apply(row)).isNotNull();
    assertThat(Allocations.bytesPerRun(() -> function.apply(row))).isLessThan(1);
  }
}
