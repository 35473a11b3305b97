package dev.millrace.internal.stateless;

import dev.millrace.internal.codegen.CompiledProgram;
import dev.millrace.internal.codegen.ProgramCompiler;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.expr.RowFunction;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.Row;
import org.jspecify.annotations.Nullable;

/** Runs a chain of filters and projections as one generated class. */
public final class Compute implements OperatorFactory {
  private final Program program;
  private final String description;
  private @Nullable CompiledProgram compiled;

  public Compute(Program program, String description) {
    this.program = program;
    this.description = description;
  }

  /** What an operator's functions need of its task. */
  public static FunctionContext functionContext(OperatorContext context) {
    return new FunctionContext(
        context.counter(Metric.MALFORMED_RECORDS)::increment,
        context::nowMicros,
        context::userFunctions);
  }

  /** For an operator that runs the program itself. */
  public RowFunction newFunction(OperatorContext context) {
    return compiled().newFunction(functionContext(context));
  }

  public Program program() {
    return program;
  }

  @Override
  public Operator create(OperatorContext context, Output output) {
    RowFunction function = newFunction(context);
    return (input, row) -> {
      Row result;
      try {
        result = function.apply(row);
      } catch (RuntimeException fault) {
        if (context.deadLetter(fault)) {
          return;
        }
        throw fault;
      }
      if (result != null) {
        output.emit(result);
      }
    };
  }

  @Override
  public String describe() {
    return description;
  }

  // Compiled on first use, because checking and explaining a flow need no code.
  private synchronized CompiledProgram compiled() {
    if (compiled == null) {
      compiled = ProgramCompiler.compile(program);
    }
    return compiled;
  }
}
