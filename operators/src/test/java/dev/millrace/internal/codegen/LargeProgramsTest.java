package dev.millrace.internal.codegen;

import static dev.millrace.internal.function.Evaluation.SQL;
import static dev.millrace.internal.function.Evaluation.apply;
import static dev.millrace.internal.function.Evaluation.expression;
import static dev.millrace.internal.function.Evaluation.literal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.expr.RowFunction;
import dev.millrace.internal.function.Evaluation;
import dev.millrace.internal.json.JsonPruning;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.StructType;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.codehaus.janino.util.ClassFile;
import org.junit.jupiter.api.Test;

class LargeProgramsTest {
  private static final int HUGE_METHOD_BYTES = 8000;
  private static final int NESTING_LIMIT = 256;
  private static final StructType INPUT = StructType.EMPTY.add("n", AtomicType.INT);
  private static final Expr NUMBER = new ColumnRef(0, AtomicType.INT);

  private static List<Expr> each(int count, IntFunction<Expr> expression) {
    return IntStream.range(0, count).mapToObj(expression).toList();
  }

  private static RowFunction compileSmallMethods(Program program) {
    for (ClassFile file :
        GeneratedClass.compile(ProgramCompiler.write(program).text()).getClassFiles()) {
      for (ClassFile.MethodInfo method : file.methodInfos) {
        for (ClassFile.AttributeInfo attribute : method.getAttributes()) {
          if (attribute instanceof ClassFile.CodeAttribute code) {
            assertThat(code.code.length).isLessThan(HUGE_METHOD_BYTES);
          }
        }
      }
    }
    return Evaluation.compile(program);
  }

  @Test
  void fiveHundredColumns() {
    Program program =
        Program.project(
            INPUT,
            each(
                500,
                i ->
                    expression(
                        "if",
                        expression("<", NUMBER, i),
                        expression("sample_join", expression("+", NUMBER, i), "x"),
                        null)));
    assertThat(apply(compileSmallMethods(program), program, 7))
        .isEqualTo(IntStream.range(0, 500).mapToObj(i -> 7 < i ? (7 + i) + "x" : null).toList());
  }

  @Test
  void thousandsOfPlainColumns() {
    Program program = Program.project(INPUT, Collections.nCopies(5000, NUMBER));
    assertThat(apply(compileSmallMethods(program), program, 7)).hasSize(5000).containsOnly(7);
  }

  @Test
  void aCaseOfAThousandBranches() {
    Program program =
        Program.project(
            INPUT,
            List.of(
                SQL.caseWhen(
                    each(1000, i -> expression("<=", NUMBER, i)),
                    each(1000, i -> literal("v" + i)),
                    null)));
    RowFunction function = compileSmallMethods(program);
    for (int i = 0; i <= 1000; i++) {
      assertThat(apply(function, program, i)).containsExactly(i < 1000 ? "v" + i : null);
    }
  }

  @Test
  void inListsOfTenThousandValues() {
    Program program =
        Program.project(
            INPUT,
            List.of(
                SQL.in(NUMBER, each(10_000, i -> literal(2 * i))),
                SQL.in(NUMBER, each(10_000, i -> literal(Integer.toString(3 * i))))));
    RowFunction function = compileSmallMethods(program);
    for (int i = 0; i < 30_100; i += 7) {
      assertThat(apply(function, program, i))
          .containsExactly(i % 2 == 0 && i < 20_000, i % 3 == 0 && i < 30_000);
    }
  }

  @Test
  void aThousandArguments() {
    Program program =
        Program.project(
            INPUT,
            List.of(
                SQL.call("sample_last", each(1000, i -> literal(i))),
                SQL.call("coalesce", each(1000, i -> i < 999 ? NUMBER : literal(i)))));
    assertThat(apply(compileSmallMethods(program), program, (Object) null))
        .containsExactly(999, 999);
  }

  @Test
  void aLongChainOfDefinitions() {
    Program program =
        new Program(
            INPUT,
            each(1000, i -> expression("+", new ColumnRef(i, AtomicType.INT), 1)),
            List.of(),
            List.of(new ColumnRef(1000, AtomicType.INT)));
    assertThat(apply(compileSmallMethods(program), program, 7)).containsExactly(1007);
  }

  /** Each level uses its operand twice, so as a tree this has more than 2^256 nodes. */
  @Test
  void rewritesNestedToTheLimit() {
    Expr nested = NUMBER;
    for (int level = 0; level < NESTING_LIMIT; level++) {
      nested = expression("sample_nullif", nested, level);
    }
    Set<Expr> columns = new HashSet<>();
    nested.walk(
        node -> {
          if (node instanceof ColumnRef) {
            columns.add(node);
          }
        });
    assertThat(columns).containsExactly(NUMBER);
    Expr parsed = SQL.field(expression("from_json", "{\"a\":1}", "a INT, b INT"), "a");
    Program program =
        JsonPruning.prune(
            Program.project(INPUT, List.of(expression("*", parsed, nested.rewrite(node -> node)))));
    RowFunction function = compileSmallMethods(program);
    assertThat(apply(function, program, 300)).containsExactly(300);
    assertThat(apply(function, program, 200)).containsOnlyNulls();
  }

  @Test
  void lambdasNestedToTheLimit() {
    Program program = Program.project(INPUT, List.of(nestLambdas(NUMBER, NESTING_LIMIT / 2)));
    assertThat(apply(compileSmallMethods(program), program, 7))
        .containsExactly(7 + NESTING_LIMIT / 2);
  }

  private static Expr nestLambdas(Expr value, int levels) {
    return levels == 0
        ? value
        : SQL.subscript(
            expression(
                "sample_map",
                List.of(1),
                SQL.lambda(1, x -> nestLambdas(expression("+", value, x.get(0)), levels - 1))),
            literal(0));
  }

  @Test
  void aProgramTooLargeForAClassIsRefused() {
    Evaluation.assertFails(
        "QUERY_TOO_LARGE",
        () -> ProgramCompiler.compile(Program.project(INPUT, each(30_000, i -> literal("v" + i)))));
  }
}
