package dev.millrace.internal.codegen;

import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.expr.RowFunction;

/** The class of a {@link Program}, which tasks share. */
public interface CompiledProgram {
  RowFunction newFunction(FunctionContext context);
}
