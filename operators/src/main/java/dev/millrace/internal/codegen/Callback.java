package dev.millrace.internal.codegen;

import dev.millrace.internal.expr.Lambda;
import dev.millrace.internal.expr.Lazy;
import dev.millrace.internal.row.Value;
import org.jspecify.annotations.Nullable;

/** The base of the generated classes through which a function evaluates an argument. */
public abstract class Callback implements Lazy, Lambda {
  @Override
  public final @Nullable Value get() {
    return apply(null, null, null);
  }

  @Override
  public final @Nullable Value apply(@Nullable Value first) {
    return apply(first, null, null);
  }

  @Override
  public final @Nullable Value apply(@Nullable Value first, @Nullable Value second) {
    return apply(first, second, null);
  }

  @Override
  public abstract @Nullable Value apply(
      @Nullable Value first, @Nullable Value second, @Nullable Value third);
}
