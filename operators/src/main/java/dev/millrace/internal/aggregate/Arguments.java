package dev.millrace.internal.aggregate;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import java.util.List;

/**
 * The arguments of one call of an aggregate function, with the checks that such functions share.
 */
record Arguments(Expressions sql, String function, List<Expr> values) {
  Expr get(int position) {
    return values.get(position);
  }

  boolean has(int position) {
    return position < values.size();
  }

  Expr coerced(int position, DataType type) {
    return sql.coerce(function, position, get(position), type);
  }

  /**
   * The value of an argument that must be a constant other than NULL, as {@link Literal} gives it.
   */
  Object constant(int position, DataType type) {
    Object value =
        sql.fold(coerced(position, type))
            .orElseThrow(() -> TypeErrors.notConstant(function, position))
            .value();
    if (value == null) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.UNEXPECTED_NULL",
          "Argument %d of `%s` must not be NULL.".formatted(position + 1, function));
    }
    return value;
  }

  /** An optional last argument that says whether to ignore NULLs. */
  boolean ignoresNulls(boolean otherwise) {
    return has(1) ? (Boolean) constant(1, AtomicType.BOOLEAN) : otherwise;
  }

  void requireBetween(String what, Number value, Number least, Number most) {
    if (!(value.doubleValue() >= least.doubleValue()
        && value.doubleValue() <= most.doubleValue())) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE",
          "The %s of `%s` must be between %s and %s, but it is %s."
              .formatted(what, function, least, most, value));
    }
  }
}
