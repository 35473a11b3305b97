package dev.millrace.internal.library;

import static dev.millrace.internal.function.Evaluation.assertFails;
import static dev.millrace.internal.function.Evaluation.call;
import static dev.millrace.internal.function.Evaluation.expression;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.expr.RowFunction;
import dev.millrace.internal.function.Evaluation;
import dev.millrace.internal.row.Allocations;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.strings.Regex;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the string functions do with huge input, and what they allocate. */
class StringLimitsTest {
  @Test
  void likeDoesNotBacktrackExponentially() {
    assertThat(call("like", "a".repeat(100_000), "%a".repeat(50) + "%b")).isEqualTo(false);
  }

  @Test
  void aRepeatedGroupOutlivesTheStackOfItsThread() {
    String run = "ab".repeat(25_000);
    assertThat(call("regexp_replace", "ab," + run + ",b", "(a|b)+", "x")).isEqualTo("x,x,x");
    assertThat(call("regexp_replace", "ab," + run + ",b", "(a|b)+", "x", 3)).isEqualTo("ab,x,x");
  }

  @Test
  void aRunawayRegularExpressionIsRefused() {
    Regex regex = new Regex("(.*a){20}b");
    assertFails("REGEX_TOO_COMPLEX", () -> regex.on(Bytes.utf8("a".repeat(60))).find());
    assertThat(regex.on(Bytes.utf8("a".repeat(20) + "b")).find()).isTrue();
  }

  @Test
  void hugeResultsAreRefusedBeforeTheyAreBuilt() {
    assertFails("VALUE_TOO_LARGE", () -> call("repeat", "ab", Integer.MAX_VALUE));
    assertFails("VALUE_TOO_LARGE", () -> call("lpad", "a", Integer.MAX_VALUE));
    assertFails("VALUE_TOO_LARGE", () -> call("format_number", 1, Integer.MAX_VALUE));
    assertFails(
        "VALUE_TOO_LARGE", () -> call("levenshtein", "a".repeat(50_000), "b".repeat(50_000)));
    assertFails(
        "INVALID_PARAMETER_VALUE.PATTERN", () -> call("format_string", "%2000000000s", "a"));
  }

  @Test
  void commonFunctionsAllocateNothing() {
    Expr text = new ColumnRef(0, AtomicType.STRING);
    Expr length = expression("length", text);
    List<Expr> outputs = new ArrayList<>();
    for (String name :
        List.of(
            "upper",
            "lower",
            "initcap",
            "trim",
            "reverse",
            "mask",
            "soundex",
            "base64",
            "hex",
            "hash",
            "xxhash64",
            "crc32",
            "md5",
            "sha1",
            "url_encode",
            "url_decode",
            "str_to_map")) {
      outputs.add(expression(name, text));
    }
    for (String name :
        List.of(
            "concat",
            "concat_ws",
            "contains",
            "instr",
            "locate",
            "replace",
            "like",
            "ilike",
            "rlike",
            "split",
            "regexp_extract",
            "levenshtein")) {
      outputs.add(expression(name, text, "(a)"));
    }
    outputs.addAll(
        List.of(
            expression("substring", text, -4),
            expression("lpad", text, 30, "*"),
            expression("split_part", text, " ", -1),
            expression("regexp_replace", text, "(\\d)", "$1$1"),
            expression("sha2", text, 256),
            expression("conv", length, 10, 16),
            expression("format_string", "%s: %d", text, length),
            expression("to_number", expression("to_char", length, "0,000"), "0,000")));
    StructType schema = StructType.EMPTY.add("text", AtomicType.STRING);
    Row input = JavaValues.toRow(List.of(" Straße 12, année:b "), schema);
    RowFunction function = Evaluation.compile(Program.project(schema, outputs));
    assertThat(Allocations.bytesPerRun(() -> function.apply(input))).isLessThan(1);
  }
}
