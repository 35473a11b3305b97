package dev.millrace.internal.aggregate;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.types.AtomicType;

/** The aggregates that fold bits or truth values. */
final class Bitwise {
  static final Combiner AND =
      (earlier, later) -> earlier.setLong(earlier.getLong() & later.getLong());
  static final Combiner OR =
      (earlier, later) -> earlier.setLong(earlier.getLong() | later.getLong());
  static final Combiner XOR =
      (earlier, later) -> earlier.setLong(earlier.getLong() ^ later.getLong());

  private Bitwise() {}

  static Decomposition ofBooleans(Arguments call, Combiner operator) {
    return Decomposition.of(new Part(call.coerced(0, AtomicType.BOOLEAN), () -> operator));
  }

  static Decomposition ofIntegers(Arguments call, Combiner operator) {
    Expr value =
        call.get(0).type() == AtomicType.VOID ? call.coerced(0, AtomicType.INT) : call.get(0);
    if (!(value.type() instanceof AtomicType type && type.isIntegral())) {
      throw TypeErrors.unexpectedInput(call.function(), 0, "a whole number", value);
    }
    return Decomposition.of(new Part(value, () -> operator));
  }
}
