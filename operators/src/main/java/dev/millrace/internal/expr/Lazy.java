package dev.millrace.internal.expr;

import dev.millrace.internal.row.Value;
import org.jspecify.annotations.Nullable;

/** An argument that is evaluated only if the function asks for it. */
public interface Lazy {
  /** Evaluates the argument; null for NULL. */
  @Nullable Value get();
}
