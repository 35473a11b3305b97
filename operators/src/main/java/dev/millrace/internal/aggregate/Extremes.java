package dev.millrace.internal.aggregate;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.Ordering;
import dev.millrace.internal.types.DataType;

/** {@code min} and {@code max}. */
final class Extremes {
  private Extremes() {}

  static Decomposition min(Arguments call) {
    return extreme("min", call.get(0), -1);
  }

  static Decomposition max(Arguments call) {
    return extreme("max", call.get(0), 1);
  }

  private static Decomposition extreme(String function, Expr value, int direction) {
    DataType type = TypeErrors.requireOrderable(function, value.type());
    return Decomposition.of(
        new Part(
            value,
            () -> {
              Ordering ordering = new Ordering(type);
              return (earlier, later) ->
                  direction * Integer.signum(ordering.compare(later, earlier)) > 0
                      ? later
                      : earlier;
            }));
  }
}
