package dev.millrace.internal.codegen;

import static dev.millrace.internal.function.Evaluation.SQL;
import static dev.millrace.internal.function.Evaluation.expression;
import static dev.millrace.internal.function.Evaluation.literal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.MakeRow;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.expr.RowFunction;
import dev.millrace.internal.function.Evaluation;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Random mixes of sharing, laziness, constants and lambdas, beside what they should give. */
class RandomProgramsTest {
  private static final StructType INPUT = (StructType) Evaluation.type("a int, b int");

  /** The model takes the columns, followed by the parameters of the enclosing lambdas. */
  private record Sample(
      Expr expression, Function<List<@Nullable Integer>, @Nullable Integer> model) {
    @Nullable Integer of(List<@Nullable Integer> variables) {
      return model.apply(variables);
    }
  }

  private final Random random = new Random(2);

  @Test
  void compiledCodeAgreesWithTheModel() {
    List<@Nullable Integer> values = Arrays.asList(null, 0, 1, 2);
    for (int round = 0; round < 40; round++) {
      List<Sample> samples =
          Stream.generate(() -> sample(ColumnRef.allOf(INPUT), 4)).limit(4).toList();
      Program program = Program.project(INPUT, samples.stream().map(Sample::expression).toList());
      RowFunction function = Evaluation.compile(program);
      for (Integer a : values) {
        for (Integer b : values) {
          assertThat(Evaluation.apply(function, program, a, b))
              .as("round %d", round)
              .isEqualTo(samples.stream().map(sample -> sample.of(Arrays.asList(a, b))).toList());
        }
      }
    }
  }

  private Sample sample(List<Expr> variables, int depth) {
    if (depth == 0 || random.nextInt(8) == 0) {
      int choice = random.nextInt(variables.size() + 3);
      if (choice < variables.size()) {
        return new Sample(variables.get(choice), row -> row.get(choice));
      }
      Integer constant = choice == variables.size() ? null : random.nextInt(3);
      return new Sample(literal(constant, "int"), row -> constant);
    }
    Sample x = sample(variables, depth - 1);
    Sample y = sample(variables, depth - 1);
    Expr left = x.expression();
    Expr right = y.expression();
    return switch (random.nextInt(8)) {
      case 0 -> new Sample(expression("+", left, right), row -> sum(x.of(row), y.of(row)));
      case 1 ->
          new Sample(
              expression("coalesce", left, right),
              row -> x.of(row) != null ? x.of(row) : y.of(row));
      case 2 ->
          new Sample(
              expression("sample_last", right, expression("sample_try", left)),
              row -> x.of(row) != null ? x.of(row) : y.of(row));
      case 3 ->
          new Sample(
              expression("if", expression("<=>", left, right), 2, right),
              row -> Objects.equals(x.of(row), y.of(row)) ? Integer.valueOf(2) : y.of(row));
      case 4 ->
          new Sample(
              expression(
                  "if",
                  expression("or", expression("isnull", left), expression("in", right, 1, null)),
                  right,
                  left),
              row -> x.of(row) == null || Objects.equals(y.of(row), 1) ? y.of(row) : x.of(row));
      case 5 -> new Sample(SQL.field(expression("struct", left, right), "col2"), y::of);
      case 6 -> new Sample(throughOtherTypes(left), x::of);
      default -> throughLambda(variables, depth, x, y);
    };
  }

  /** Maps over both values and keeps the second, so that nothing of the first may linger. */
  private Sample throughLambda(List<Expr> variables, int depth, Sample x, Sample y) {
    List<Sample> body = new ArrayList<>();
    Expr array =
        new MakeRow(List.of(x.expression(), y.expression()), new ArrayType(AtomicType.INT));
    Expr mapped =
        expression(
            "sample_map",
            array,
            SQL.lambda(
                1,
                parameters -> {
                  body.add(
                      sample(
                          Stream.concat(variables.stream(), parameters.stream()).toList(),
                          depth - 1));
                  return body.get(0).expression();
                }));
    return new Sample(
        SQL.subscript(mapped, literal(1)),
        row -> {
          List<@Nullable Integer> extended = new ArrayList<>(row);
          extended.add(y.of(row));
          return body.get(0).of(extended);
        });
  }

  private static Expr throughOtherTypes(Expr value) {
    for (String type : List.of("string", "decimal(12,2)", "double", "int")) {
      value = SQL.cast(value, Evaluation.type(type));
    }
    return value;
  }

  private static @Nullable Integer sum(@Nullable Integer left, @Nullable Integer right) {
    return left == null || right == null ? null : left + right;
  }
}
