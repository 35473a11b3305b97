package dev.millrace.internal.codegen;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.expr.LambdaFunction;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.StructType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Compiles a {@link Program} into one class. */
public final class ProgramCompiler {
  private ProgramCompiler() {}

  public static CompiledProgram compile(Program program) {
    ClassSource source = write(program);
    GeneratedClass generated = GeneratedClass.of(source.text());
    Map<String, Function<FunctionContext, Object>> initialValues = source.initialValues();
    return context -> generated.newInstance(initialValues, context);
  }

  /** The value of a constant expression, whose error is thrown; empty if it is not constant. */
  public static Optional<Literal> fold(Expr expression) {
    if (expression instanceof Literal literal) {
      return Optional.of(literal);
    }
    if (!new ExpressionGraph(Integer.MAX_VALUE).addRoot(expression).isConstant()) {
      return Optional.empty();
    }
    Row result =
        compile(Program.project(StructType.EMPTY, List.of(expression)))
            .newFunction(FunctionContext.DETACHED)
            .apply(new RowWriter().start(0).finish());
    return Optional.of(new Literal(requireNonNull(result), expression.type()));
  }

  static ClassSource write(Program program) {
    ExpressionGraph graph = new ExpressionGraph(program.input().size());
    program.definitions().forEach(graph::define);
    List<Node> filters = program.filters().stream().map(graph::addRoot).toList();
    List<Node> outputs = program.outputs().stream().map(graph::addRoot).toList();

    ClassSource source = new ClassSource();
    String input = source.field(Row.class);
    Scope scope = new Scope(null, -1, source.field(long.class), List.of());
    ExpressionWriter writer = new ExpressionWriter(source, input, program.input().size() > 0);
    // Children come first, so that even a long chain of definitions is written without recursion.
    for (Node node : graph.finish()) {
      if (node.lambdaDepths.isEmpty()
          && !node.children.isEmpty()
          && !(node.expression instanceof LambdaFunction)) {
        writer.code(node, scope);
      }
    }
    List<String> tests =
        filters.stream()
            .map(filter -> writer.isTrue(filter, scope))
            .map(holds -> "%sif (!%s) return true;\n".formatted(holds.statements(), holds.value()))
            .toList();
    Code output = writer.row(outputs, scope);
    // The row is usually the same flyweight, and a store would cost a GC barrier.
    source.add(
        "public %1$s apply(%1$s row) {\nif (%2$s != row) %2$s = row;\n%3$s++;\nif (%4$s) return null;\n%5$sreturn %6$s;\n}\n"
            .formatted(
                ClassSource.nameOf(Row.class),
                input,
                scope.counter,
                source.steps(tests),
                output.statements(),
                output.value()));
    return source;
  }
}
