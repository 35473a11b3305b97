package dev.millrace.internal.expr;

import dev.millrace.internal.row.Value;
import org.jspecify.annotations.Nullable;

/**
 * A lambda argument. Null stands for NULL. A result is valid until the lambda is next applied, so
 * one that is passed back in must be copied first.
 */
public interface Lambda {
  @Nullable Value apply(@Nullable Value first);

  @Nullable Value apply(@Nullable Value first, @Nullable Value second);

  @Nullable Value apply(@Nullable Value first, @Nullable Value second, @Nullable Value third);
}
