package dev.millrace.internal.io;

import dev.millrace.internal.expr.UserFunction;
import dev.millrace.internal.types.DataType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs users' functions of languages outside the JVM. Found through {@code ServiceLoader}. */
public interface FunctionProvider {
  /** In lower case. */
  Set<String> languages();

  /** Checks what it can without running the user's code. */
  UserFunction create(Definition definition);

  /**
   * A function as the user declared it.
   *
   * @param entry its name in the file
   * @param interpreter the program that runs it, or null for the language's default
   * @param timeout the longest that it may take to start, or to answer one batch
   * @param options for the function's {@code open}
   */
  record Definition(
      String name,
      String language,
      Path file,
      String entry,
      DataType returnType,
      boolean deterministic,
      @Nullable String interpreter,
      Duration timeout,
      Map<String, String> options) {}
}
