package dev.millrace.internal.codegen;

import dev.millrace.internal.expr.Program;

/** Compiles a {@link Program} into one class. */
public final class ProgramCompiler {
  private ProgramCompiler() {}

  public static CompiledProgram compile(Program program) {
    return context -> {
      throw new UnsupportedOperationException();
    };
  }
}
