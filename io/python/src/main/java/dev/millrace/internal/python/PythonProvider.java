package dev.millrace.internal.python;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.expr.UserFunction;
import dev.millrace.internal.io.FunctionProvider;
import java.nio.file.Files;
import java.util.Set;

/** The languages {@code python} and {@code pandas}. */
public final class PythonProvider implements FunctionProvider {
  @Override
  public Set<String> languages() {
    return Set.of("python", "pandas");
  }

  @Override
  public UserFunction create(Definition definition) {
    if (!Files.isRegularFile(definition.file())) {
      throw new AnalysisException(
          "PATH_NOT_FOUND", "There is no Python file at %s.".formatted(definition.file()));
    }
    if (definition.interpreter() != null && definition.interpreter().isBlank()) {
      throw new AnalysisException(
          "INVALID_OPTION_VALUE",
          "The `interpreter` of `%s` is empty. Name a Python, or leave it out."
              .formatted(definition.name()));
    }
    if (!Object.class.getModule().isOpen("java.nio", PythonProvider.class.getModule())) {
      throw new MillraceException(
          "MISSING_JVM_FLAGS",
          "Arrow, which Python functions use, needs this in the java command: --add-opens=java.base/java.nio=ALL-UNNAMED");
    }
    return new PythonFunction(definition);
  }
}
