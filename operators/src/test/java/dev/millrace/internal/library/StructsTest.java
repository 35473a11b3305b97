package dev.millrace.internal.library;

import static dev.millrace.internal.function.Evaluation.assertFails;
import static dev.millrace.internal.function.Evaluation.call;
import static dev.millrace.internal.function.Evaluation.expression;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class StructsTest {
  @Test
  void fieldsAreNamed() {
    assertThat(call("struct", 1, null, "a")).isEqualTo(Arrays.asList(1, null, "a"));
    assertThat(call("typeof", expression("struct", 1, "a")))
        .isEqualTo("struct<col1:int,col2:string>");
    assertThat(call("typeof", expression("named_struct", expression("sample_join", "a", "b"), 1L)))
        .isEqualTo("struct<ab:bigint>");
  }

  @Test
  void namesMustBeConstantStrings() {
    assertFails("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", () -> call("named_struct", "a"));
    assertFails(
        "DATATYPE_MISMATCH.CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING",
        () -> call("named_struct", null, 1));
  }
}
