package dev.millrace.internal.cast;

import static dev.millrace.internal.types.AtomicType.BINARY;
import static dev.millrace.internal.types.AtomicType.BOOLEAN;
import static dev.millrace.internal.types.AtomicType.DATE;
import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP;
import static dev.millrace.internal.types.AtomicType.VOID;
import static dev.millrace.internal.types.TypeCoercion.isDatetime;
import static dev.millrace.internal.types.TypeCoercion.isFloating;
import static dev.millrace.internal.types.TypeCoercion.isIntegral;
import static dev.millrace.internal.types.TypeCoercion.isNumeric;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.MapType;
import java.util.List;
import java.util.stream.IntStream;

/** Which casts exist, and what to write in place of the others. */
final class CastTable {
  private CastTable() {}

  static boolean allows(DataType from, DataType to, boolean orNull) {
    if (from.equals(to) || from == VOID || to == STRING) {
      return true;
    }
    if (from.carrier() == Carrier.ROW || to.carrier() == Carrier.ROW) {
      return from.getClass() == to.getClass() && allowsMembers(from, to, orNull);
    }
    if (from == STRING) {
      return to != VOID;
    }
    if (from instanceof IntervalType interval) {
      return to instanceof IntervalType other
          ? interval.isYearMonth() == other.isYearMonth()
          : isExact(to);
    }
    if (to instanceof IntervalType) {
      return isExact(from);
    }
    if (isNumeric(from)) {
      return isNumeric(to) || to == BOOLEAN || to == TIMESTAMP;
    }
    return isNumeric(to)
        ? from == BOOLEAN || from == TIMESTAMP
        : isDatetime(from) && isDatetime(to);
  }

  static AnalysisException refusal(DataType from, DataType to, boolean orNull) {
    String problem =
        "There is no %s from %s to %s."
            .formatted(orNull ? "try_cast" : "cast", from.sql(), to.sql());
    if ((from == DATE && isNumeric(to)) || (isNumeric(from) && to == DATE)) {
      return new AnalysisException(
          "DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION",
          problem
              + " Use `%s`, which counts days since 1970."
                  .formatted(from == DATE ? "unix_date" : "date_from_unix_date"));
    }
    return new AnalysisException(
        !orNull && existsOutsideAnsi(from, to)
            ? "DATATYPE_MISMATCH.CAST_WITH_CONF_SUGGESTION"
            : "DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION",
        problem + " Convert the value with a function or a CASE expression.");
  }

  private static boolean allowsMembers(DataType from, DataType to, boolean orNull) {
    List<DataType> sources = from.memberTypes();
    List<DataType> targets = to.memberTypes();
    if (orNull && from instanceof MapType && mayBecomeNull(sources.get(0), targets.get(0))) {
      return false;
    }
    return sources.size() == targets.size()
        && IntStream.range(0, sources.size())
            .allMatch(i -> allows(sources.get(i), targets.get(i), orNull));
  }

  /** The casts that Spark does not trust with a map's keys under try_cast. */
  private static boolean mayBecomeNull(DataType from, DataType to) {
    if (from == STRING) {
      return to != STRING && to != BINARY;
    }
    return (isFloating(from) || from instanceof DecimalType) && isIntegral(to);
  }

  private static boolean existsOutsideAnsi(DataType from, DataType to) {
    return (from == BOOLEAN && to == TIMESTAMP)
        || ((from == DATE || from == TIMESTAMP) && to == BOOLEAN)
        || (isIntegral(from) && to == BINARY);
  }

  private static boolean isExact(DataType type) {
    return isIntegral(type) || type instanceof DecimalType;
  }
}
