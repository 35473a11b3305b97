package dev.millrace.internal.library;

import static dev.millrace.internal.function.Evaluation.assertFails;
import static dev.millrace.internal.function.Evaluation.call;
import static dev.millrace.internal.function.Evaluation.expression;
import static dev.millrace.internal.function.Evaluation.literal;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ComparisonsTest {
  static Stream<List<Object>> ascendingPairs() {
    return Stream.of(
        List.of(false, true),
        List.of((byte) -1, 1L),
        List.of(1f, Float.NaN),
        List.of(Double.POSITIVE_INFINITY, Double.NaN),
        List.of(new BigDecimal("1.5"), new BigDecimal("1e30").setScale(2)),
        List.of("\uFFFD", "\uD83D\uDE00"),
        List.of(new byte[] {1}, new byte[] {-1}),
        List.of("9", 10),
        List.of(LocalDate.EPOCH, Instant.ofEpochSecond(1)),
        List.of(Period.ofMonths(1), Period.ofYears(1)),
        List.of(Duration.ZERO, Duration.ofDays(1)),
        List.of(List.of(1), List.of(1L, 0L)),
        List.of(
            literal(Arrays.asList(1, null), "a int, b int"),
            literal(List.of(1, 0), "x int, y int")));
  }

  @ParameterizedTest
  @MethodSource("ascendingPairs")
  void everyTypeIsOrdered(List<Object> pair) {
    Object low = pair.get(0);
    Object high = pair.get(1);
    List<String> operators = List.of("=", "<=>", "!=", "<", "<=", ">", ">=");
    assertThat(operators.stream().map(operator -> call(operator, low, high)))
        .containsExactly(false, false, true, true, true, false, false);
    assertThat(operators.stream().map(operator -> call(operator, high, high)))
        .containsExactly(true, true, false, false, true, false, true);
    assertThat(call("in", high, low, high)).isEqualTo(true);
    assertThat(call("in", high, low)).isEqualTo(false);
  }

  @Test
  void nullsAndZeros() {
    assertThat(call("=", 1, null)).isNull();
    assertThat(call("<", null, null)).isNull();
    assertThat(call("<=>", 1, null)).isEqualTo(false);
    assertThat(call("<=>", null, null)).isEqualTo(true);
    assertThat(call("=", -0.0, 0.0)).isEqualTo(true);
    assertThat(call("in", -0.0, 0.0)).isEqualTo(true);
    assertThat(call("in", 1, 2, null)).isNull();
    assertThat(call("in", 1, null, 1)).isEqualTo(true);
    assertThat(call("in", null, 1)).isNull();
    assertThat(call("in", 1, 1, expression("sample_fail"))).isEqualTo(true);
  }

  @Test
  void unlikeTypesAreRefused() {
    assertFails("DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES", () -> call("=", true, 1));
    assertFails(
        "DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES", () -> call("=", List.of(1), List.of("1")));
    assertFails(
        "DATATYPE_MISMATCH.INVALID_ORDERING_TYPE", () -> call("=", Map.of(1, 1), Map.of(1, 1)));
    assertFails("DATATYPE_MISMATCH.DATA_DIFF_TYPES", () -> call("in", 1, true));
    assertFails("CAST_INVALID_INPUT", () -> call("=", 1, "1.0"));
  }
}
