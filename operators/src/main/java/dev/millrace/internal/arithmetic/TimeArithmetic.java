package dev.millrace.internal.arithmetic;

import static dev.millrace.internal.types.AtomicType.DATE;
import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP;
import static dev.millrace.internal.types.AtomicType.VOID;
import static dev.millrace.internal.types.TypeCoercion.isDatetime;
import static dev.millrace.internal.types.TypeCoercion.isIntegral;
import static dev.millrace.internal.types.TypeCoercion.isNumeric;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.IntervalType.Unit;
import dev.millrace.internal.types.TypeCoercion;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Resolves an operator that has a date, a timestamp or an interval among its operands. */
final class TimeArithmetic {
  private static final IntervalType DAYS = new IntervalType(Unit.DAY, Unit.DAY);

  private final Expressions sql;
  private final Operation operation;

  TimeArithmetic(Expressions sql, Operation operation) {
    this.sql = sql;
    this.operation = operation;
  }

  /** Empty if the operator has no such meaning for these operands. */
  Optional<Expr> resolve(Expr left, Expr right) {
    return Optional.ofNullable(
        switch (operation) {
          case ADD -> add(left, right);
          case SUBTRACT -> subtract(left, right);
          case MULTIPLY ->
              left.type() instanceof IntervalType ? scale(left, right, 1) : scale(right, left, 0);
          case DIVIDE -> scale(left, right, 1);
          case QUOTIENT -> ofIntervals(left, right);
          case REMAINDER, POSITIVE_REMAINDER -> null;
        });
  }

  private @Nullable Expr add(Expr left, Expr right) {
    Expr sum = ofIntervals(left, right);
    if (sum != null) {
      return sum;
    }
    if (right.type() instanceof IntervalType interval) {
      return shift(left, right, interval, 0);
    }
    if (left.type() instanceof IntervalType interval) {
      return shift(right, left, interval, 1);
    }
    if (isDatetime(left.type()) && right.type() == VOID) {
      return nullSum(left.type());
    }
    if (isDatetime(right.type()) && left.type() == VOID) {
      return nullSum(right.type());
    }
    if (left.type() == DATE) {
      return shiftDays(left, right, 1);
    }
    return right.type() == DATE ? shiftDays(right, left, 0) : null;
  }

  private @Nullable Expr subtract(Expr left, Expr right) {
    Expr difference = ofIntervals(left, right);
    if (difference != null) {
      return difference;
    }
    if (right.type() instanceof IntervalType interval) {
      return shift(left, right, interval, 0);
    }
    if (!isDatetime(left.type()) && !isDatetime(right.type())) {
      return null;
    }
    if (left.type() == DATE && !isMoment(right)) {
      return shiftDays(left, right, 1);
    }
    if (!isMoment(left)) {
      throw unexpected(0, "a date or a timestamp", left);
    }
    if (!isMoment(right)) {
      throw unexpected(1, "a date, a timestamp or an interval", right);
    }
    List<Expr> moments = sql.unify(operation.symbol(), List.of(left, right));
    return moments.get(0).type() == DATE
        ? invoke(DatetimeMath.class, "Dates", DAYS, moments.get(0), moments.get(1))
        : invoke(
            DatetimeMath.class,
            "Timestamps",
            IntervalType.DAY_TIME,
            moments.get(0),
            moments.get(1));
  }

  private @Nullable Expr ofIntervals(Expr left, Expr right) {
    if (!(TypeCoercion.common(List.of(left.type(), right.type())).orElse(VOID)
        instanceof IntervalType common)) {
      return null;
    }
    Expr first = sql.cast(left, common);
    Expr second = sql.cast(right, common);
    return operation == Operation.QUOTIENT
        ? invoke(IntegerMath.class, "Long", AtomicType.BIGINT, first, second)
        : invoke(IntervalMath.class, "", common, first, second);
  }

  private @Nullable Expr shift(
      Expr moment, Expr amount, IntervalType interval, int momentPosition) {
    DataType type = moment.type();
    if (interval.isYearMonth()) {
      return isDatetime(type)
          ? invoke(
              DatetimeMath.class, type == DATE ? "MonthsOfDate" : "Months", type, moment, amount)
          : null;
    }
    if (type == DATE && interval.equals(DAYS)) {
      return shiftDays(moment, sql.cast(amount, AtomicType.INT), 1);
    }
    if (!isMoment(moment)) {
      throw unexpected(momentPosition, "a date, a timestamp or a day-time interval", moment);
    }
    Expr start = type == DATE || type == STRING ? sql.cast(moment, TIMESTAMP) : moment;
    Expr shifted = invoke(DatetimeMath.class, "DayTime", start.type(), start, amount);
    return type == STRING ? sql.cast(shifted, STRING) : shifted;
  }

  private Expr shiftDays(Expr date, Expr days, int daysPosition) {
    if (!isIntegral(days.type()) || days.type() == AtomicType.BIGINT) {
      throw unexpected(daysPosition, "an INT or an interval", days);
    }
    return invoke(DatetimeMath.class, "Days", DATE, date, days);
  }

  private @Nullable Expr scale(Expr interval, Expr factor, int factorPosition) {
    if (!(interval.type() instanceof IntervalType type)) {
      return null;
    }
    DataType by = factor.type();
    if (!isNumeric(by) && by != STRING && by != VOID) {
      throw unexpected(factorPosition, "a number", factor);
    }
    DataType result = type.isYearMonth() ? IntervalType.YEAR_MONTH : IntervalType.DAY_TIME;
    if (isIntegral(by)) {
      return invoke(IntervalMath.class, "ByLong", result, interval, factor);
    }
    return by instanceof DecimalType
        ? invoke(IntervalMath.class, "ByDecimal", result, interval, factor)
        : invoke(
            IntervalMath.class, "ByDouble", result, interval, sql.cast(factor, AtomicType.DOUBLE));
  }

  /** Spark takes the NULL for a day-time interval. */
  private static Expr nullSum(DataType moment) {
    return Literal.of(null, moment == DATE ? TIMESTAMP : moment);
  }

  private static boolean isMoment(Expr value) {
    return isDatetime(value.type()) || value.type() == STRING || value.type() == VOID;
  }

  private Expr invoke(Class<?> owner, String suffix, DataType type, Expr left, Expr right) {
    return sql.invoke(operation.symbol(), owner, operation.method() + suffix, type, left, right);
  }

  private AnalysisException unexpected(int position, String expected, Expr operand) {
    return TypeErrors.unexpectedInput(operation.symbol(), position, expected, operand);
  }
}
