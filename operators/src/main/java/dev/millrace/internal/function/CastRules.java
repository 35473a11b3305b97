package dev.millrace.internal.function;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.types.DataType;

/** Builds casts. The one implementation is found through {@link java.util.ServiceLoader}. */
public interface CastRules {
  /**
   * The value as the target type, which differs from its own; the value is not of type VOID.
   *
   * @param orNull whether a value that cannot be converted gives NULL, as in {@code try_cast}
   * @throws AnalysisException if there is no such cast
   */
  Expr cast(Expressions expressions, Expr value, DataType target, boolean orNull);
}
