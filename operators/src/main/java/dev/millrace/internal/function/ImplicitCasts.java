package dev.millrace.internal.function;

import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.TypeCoercion;
import java.util.List;

/** Which casts Spark's ANSI mode adds to an argument by itself, and which of them it prefers. */
final class ImplicitCasts {
  static final long IMPOSSIBLE = Long.MAX_VALUE;

  // Each kind is dearer than any likely number of the kinds before it.
  private static final long TYPING_NULL = 1L << 8;
  private static final long WIDENING = 1L << 16;
  private static final long PARSING = 1L << 24;
  private static final long NARROWING = 1L << 32;
  private static final long PRINTING = 1L << 40;

  /** What a NULL or a string would rather be, best first. */
  private static final List<DataType> PREFERRED =
      List.of(
          AtomicType.STRING,
          AtomicType.DOUBLE,
          AtomicType.TIMESTAMP,
          AtomicType.BIGINT,
          AtomicType.DATE,
          AtomicType.INT);

  private ImplicitCasts() {}

  static long cost(DataType from, DataType to) {
    if (from.equals(to)) {
      return 0;
    }
    if (from == AtomicType.VOID) {
      return TYPING_NULL + preference(to);
    }
    if (from.carrier() == Carrier.ROW || to.carrier() == Carrier.ROW) {
      return memberCost(from, to);
    }
    if (to == AtomicType.STRING) {
      return PRINTING;
    }
    if (from == AtomicType.STRING) {
      return to == AtomicType.VOID ? IMPOSSIBLE : PARSING + preference(to);
    }
    if (TypeCoercion.isNumeric(from) && TypeCoercion.isNumeric(to)) {
      int distance = Math.abs(rank(to) - rank(from));
      boolean widens =
          to.equals(TypeCoercion.common(List.of(from, to)).orElseThrow())
              || (to instanceof DecimalType && TypeCoercion.isIntegral(from));
      return (widens ? WIDENING : NARROWING) + distance;
    }
    if (TypeCoercion.isDatetime(from) && TypeCoercion.isDatetime(to)) {
      return (from == AtomicType.DATE || to == AtomicType.TIMESTAMP ? WIDENING : NARROWING)
          + (to == AtomicType.DATE ? PREFERRED.size() + 1 : preference(to));
    }
    return from instanceof IntervalType a
            && to instanceof IntervalType b
            && a.isYearMonth() == b.isYearMonth()
        ? WIDENING
        : IMPOSSIBLE;
  }

  /** The dearest cast of a member. Strings are not parsed inside a container. */
  private static long memberCost(DataType from, DataType to) {
    List<DataType> sources = from.memberTypes();
    List<DataType> targets = to.memberTypes();
    if (from.getClass() != to.getClass() || sources.size() != targets.size()) {
      return IMPOSSIBLE;
    }
    long cost = 0;
    for (int i = 0; i < sources.size(); i++) {
      boolean parses = sources.get(i) == AtomicType.STRING && targets.get(i) != AtomicType.STRING;
      cost = Math.max(cost, parses ? IMPOSSIBLE : cost(sources.get(i), targets.get(i)));
    }
    return cost;
  }

  private static int preference(DataType type) {
    return PREFERRED.contains(type) ? PREFERRED.indexOf(type) : PREFERRED.size();
  }

  /** The place of a numeric type from TINYINT to DOUBLE, with decimals after BIGINT. */
  private static int rank(DataType numeric) {
    return numeric instanceof AtomicType atomic
        ? 2 * atomic.ordinal()
        : 2 * AtomicType.BIGINT.ordinal() + 1;
  }
}
