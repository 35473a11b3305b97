package dev.millrace.internal.library;

import static dev.millrace.internal.function.Evaluation.assertFails;
import static dev.millrace.internal.function.Evaluation.call;
import static dev.millrace.internal.function.Evaluation.expression;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.expr.Expr;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class LogicTest {
  @Test
  void logicHasThreeValues() {
    List<@Nullable Boolean> ascending = Arrays.asList(false, null, true);
    for (int left = 0; left < 3; left++) {
      assertThat(call("not", ascending.get(left))).isEqualTo(ascending.get(2 - left));
      assertThat(call("isnull", ascending.get(left))).isEqualTo(left == 1);
      assertThat(call("isnotnull", ascending.get(left))).isEqualTo(left != 1);
      for (int right = 0; right < 3; right++) {
        assertThat(call("and", ascending.get(left), ascending.get(right)))
            .isEqualTo(ascending.get(Math.min(left, right)));
        assertThat(call("or", ascending.get(left), ascending.get(right)))
            .isEqualTo(ascending.get(Math.max(left, right)));
      }
    }
  }

  @Test
  void whatIsNotNeededIsNotEvaluated() {
    Expr fails = expression("sample_fail");
    assertThat(call("and", false, fails)).isEqualTo(false);
    assertThat(call("or", true, fails)).isEqualTo(true);
    assertThat(call("if", null, fails, "b")).isEqualTo("b");
    assertThat(call("coalesce", null, 1, 2L, fails)).isEqualTo(1L);
    assertThat(call("typeof", fails)).isEqualTo("void");
    assertFails("SAMPLE", () -> call("if", true, fails, "b"));
  }

  @Test
  void conditionsMustBeBoolean() {
    assertThat(call("and", "true", true)).isEqualTo(true);
    assertFails("DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE", () -> call("and", 1, 1));
    assertFails("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", () -> call("if", "true", 1, 2));
    assertFails("DATATYPE_MISMATCH.DATA_DIFF_TYPES", () -> call("if", true, 1, false));
  }
}
