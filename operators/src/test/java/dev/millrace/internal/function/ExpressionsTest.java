package dev.millrace.internal.function;

import static dev.millrace.internal.function.Evaluation.SQL;
import static dev.millrace.internal.function.Evaluation.assertFails;
import static dev.millrace.internal.function.Evaluation.call;
import static dev.millrace.internal.function.Evaluation.evaluate;
import static dev.millrace.internal.function.Evaluation.expression;
import static dev.millrace.internal.function.Evaluation.literal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.expr.RowFunction;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.StructType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ExpressionsTest {
  private static final Expr NUMBERS = literal(Arrays.asList(1, null, 3));

  @Test
  void theCheapestOverloadWins() {
    assertThat(call("sample_pick", 1)).isEqualTo("bigint");
    assertThat(call("SAMPLE_PICK", 1f)).isEqualTo("float");
    assertThat(call("sample_pick", new BigDecimal("1.5"))).isEqualTo("decimal");
    assertThat(call("sample_pick", "1")).isEqualTo("double");
    assertThat(call("sample_pick", LocalDate.EPOCH)).isEqualTo("timestamp");
    assertThat(call("sample_pick", literal(null))).isNull();
  }

  @Test
  void argumentsAreCastImplicitly() {
    assertThat(call("sample_same", true)).isEqualTo("true");
    assertThat(call("sample_same", literal(new byte[] {1}))).isEqualTo(new byte[] {1});
    assertThat(call("sample_shift", 1.9, "2")).isEqualTo(3);
    assertThat(call("sample_last", 1L, 2, null)).isEqualTo(2L);
    assertThat(SQL.coerce("f", 0, literal("1"), "numeric").type()).isEqualTo(AtomicType.DOUBLE);
  }

  @Test
  void defaultsVariadicsAndNulls() {
    assertThat(call("sample_shift", 1)).isEqualTo(2);
    assertThat(call("sample_size")).isEqualTo(-1);
    assertThat(call("sample_size", NUMBERS)).isEqualTo(3);
    assertThat(call("sample_join", "a", 1, "c")).isEqualTo("a1c");
    assertThat(call("sample_join", "a", null)).isNull();
    assertThat(call("sample_last")).isNull();
  }

  @Test
  void mistakesAreNamed() {
    assertThatThrownBy(() -> call("coalese", 1))
        .hasMessageContainingAll("UNRESOLVED_ROUTINE", "`coalesce`");
    assertThatThrownBy(() -> call("sample_shift"))
        .hasMessageContainingAll("WRONG_NUM_ARGS", "1 to 2");
    assertThatThrownBy(() -> call("sample_shift", 1, true))
        .hasMessageContaining("Argument 2 of `sample_shift` must be INT, but it is BOOLEAN");
    assertFails("DATATYPE_MISMATCH.DATA_DIFF_TYPES", () -> call("sample_last", 1, "a"));
    assertFails(
        "DATATYPE_MISMATCH.NON_FOLDABLE_INPUT",
        () -> call("sample_shift", 1, new ColumnRef(0, AtomicType.INT)));
    assertFails(
        "INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION",
        () -> call("isnull", SQL.lambda(1, x -> x.get(0))));
    assertFails(
        "INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH",
        () -> call("sample_map", NUMBERS, SQL.lambda(3, x -> x.get(0))));
  }

  @Test
  void aPreparedConstantIsCheckedDuringAnalysis() {
    assertThat(call("sample_length", "abc")).isEqualTo(3L);
    assertThatThrownBy(() -> expression("sample_length", expression("sample_join", "", "")))
        .isInstanceOf(AnalysisException.class);
  }

  @Test
  void aPreparedColumnMayHoldMoreTextsThanTheCache() {
    Program program =
        Program.project(
            StructType.EMPTY.add("s", AtomicType.STRING),
            List.of(expression("sample_length", new ColumnRef(0, AtomicType.STRING))));
    RowFunction function = Evaluation.compile(program);
    new Random(1)
        .ints(1000, 1, 100)
        .forEach(
            length ->
                assertThat(Evaluation.apply(function, program, "x".repeat(length)))
                    .containsExactly((long) length));
  }

  @Test
  void lambdasNestAndCapture() {
    assertThat(
            call(
                "sample_map",
                NUMBERS,
                SQL.lambda(2, x -> expression("coalesce", x.get(0), x.get(1)))))
        .isEqualTo(List.of(1, 1, 3));
    assertThat(call("sample_map", NUMBERS, 7)).isEqualTo(List.of(7, 7, 7));
    Expr nested =
        SQL.lambda(
            1,
            x ->
                expression(
                    "sample_map",
                    List.of("a", "b"),
                    SQL.lambda(1, y -> expression("sample_join", x.get(0), y.get(0), x.get(0)))));
    assertThat(call("sample_map", List.of(1, 2), nested))
        .isEqualTo(List.of(List.of("1a1", "1b1"), List.of("2a2", "2b2")));
  }

  @Test
  void aLambdaMayRunInTheMiddleOfAnEqualOne() {
    Function<List<Expr>, Expr> doubled = x -> expression("sample_join", x.get(0), x.get(0));
    Expr inner =
        SQL.subscript(expression("sample_map", List.of("z"), SQL.lambda(1, doubled)), literal(0));
    Expr outer =
        SQL.lambda(1, x -> expression("sample_join", doubled.apply(x), inner, doubled.apply(x)));
    assertThat(call("sample_map", List.of("a", "b"), outer)).isEqualTo(List.of("aazzaa", "bbzzbb"));
  }

  @Test
  void fieldsElementsAndKeys() {
    Expr struct = literal(List.of(1, "x"), "a int, b string");
    assertThat(evaluate(SQL.field(struct, "B"))).isEqualTo("x");
    assertThat(evaluate(SQL.field(literal(null, "a int"), "a"))).isNull();
    assertThat(
            evaluate(
                SQL.field(literal(Arrays.asList(List.of(1), null), "array<struct<a:int>>"), "a")))
        .isEqualTo(Arrays.asList(1, null));
    assertThat(evaluate(SQL.subscript(NUMBERS, literal(2L)))).isEqualTo(3);
    assertThat(evaluate(SQL.subscript(literal(Map.of(1, "one")), literal("1")))).isEqualTo("one");
    assertThat(evaluate(SQL.field(literal(Map.of("a", 1)), "b"))).isNull();
    assertFails("INVALID_ARRAY_INDEX", () -> evaluate(SQL.subscript(NUMBERS, literal(3))));
    assertFails(
        "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", () -> SQL.subscript(NUMBERS, literal("1")));
    assertFails("FIELD_NOT_FOUND", () -> SQL.field(struct, "c"));
    assertFails(
        "AMBIGUOUS_REFERENCE_TO_FIELDS",
        () -> SQL.field(expression("named_struct", "a", 1, "A", 2), "a"));
    assertFails("INVALID_EXTRACT_FIELD_TYPE", () -> SQL.subscript(struct, literal(0)));
    assertFails("INVALID_EXTRACT_BASE_FIELD_TYPE", () -> SQL.field(literal(1), "a"));
  }

  @Test
  void equalValuesHaveEqualKeys() {
    Expr otherNan = literal(Double.longBitsToDouble(0xFFF8000000000001L));
    assertThat(
            SQL.fold(
                SQL.key(
                    List.of(
                        literal(-0.0),
                        otherNan,
                        literal(List.of(-0f)),
                        literal(new TreeMap<>(Map.of(1, "a", 2, "b")).descendingMap())))))
        .isEqualTo(
            SQL.fold(
                SQL.key(
                    List.of(
                        literal(0.0),
                        literal(Double.NaN),
                        literal(List.of(0f)),
                        literal(new TreeMap<>(Map.of(1, "a", 2, "b")))))));
  }

  @Test
  void onlyConstantsFold() {
    assertThat(SQL.fold(expression("sample_shift", 1))).contains(Literal.of(2, AtomicType.INT));
    assertThat(SQL.fold(expression("isnull", new ColumnRef(0, AtomicType.INT)))).isEmpty();
    assertThat(SQL.fold(expression("sample_tick"))).isEmpty();
    assertFails("SAMPLE", () -> SQL.fold(expression("sample_fail")));
  }
}
