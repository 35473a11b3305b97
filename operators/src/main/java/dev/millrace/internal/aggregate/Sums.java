package dev.millrace.internal.aggregate;

import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.DOUBLE;
import static dev.millrace.internal.types.AtomicType.FLOAT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.VOID;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.decimal.Decimals;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import java.util.List;

/** {@code count}, {@code count_if}, {@code sum} and {@code avg}. */
final class Sums {
  /** Spark gives a decimal sum this many more digits than its input. */
  private static final int SUM_DIGITS = 10;

  private static final int AVERAGE_DIGITS = 4;

  private Sums() {}

  /** Counts the rows in which no argument is NULL. */
  static Decomposition count(Arguments call) {
    return count(call.sql(), counter(call.sql(), call.values()));
  }

  static Decomposition countIf(Arguments call) {
    return count(
        call.sql(),
        counter(call.sql(), List.of()).onlyIf(call.sql(), call.coerced(0, AtomicType.BOOLEAN)));
  }

  private static Decomposition count(Expressions sql, Part counter) {
    return new Decomposition(
        List.of(counter), parts -> sql.call("coalesce", parts.get(0), Literal.of(0L, BIGINT)));
  }

  static Decomposition sum(Arguments call) {
    Expressions sql = call.sql();
    Expr value = addend(sql, "sum", call.get(0));
    boolean whole = value.type() instanceof AtomicType type && type.isIntegral();
    return Decomposition.of(total(sql, whole ? sql.cast(value, BIGINT) : value));
  }

  static Decomposition average(Arguments call) {
    Expressions sql = call.sql();
    Expr value = addend(sql, "avg", call.get(0));
    DataType type = averageType(value.type());
    return new Decomposition(
        List.of(total(sql, value), counter(sql, List.of(value))),
        parts -> sql.cast(sql.call("/", parts.get(0), parts.get(1)), type));
  }

  private static DataType averageType(DataType input) {
    if (input instanceof DecimalType decimal) {
      return DecimalType.bounded(
          decimal.precision() + AVERAGE_DIGITS, decimal.scale() + AVERAGE_DIGITS);
    }
    if (input instanceof IntervalType interval) {
      return interval.isYearMonth() ? IntervalType.YEAR_MONTH : IntervalType.DAY_TIME;
    }
    return DOUBLE;
  }

  private static Expr addend(Expressions sql, String function, Expr argument) {
    DataType type = argument.type();
    if (type == STRING || type == VOID || type == FLOAT || type == DOUBLE) {
      return sql.cast(argument, DOUBLE);
    }
    if (type instanceof DecimalType
        || type instanceof IntervalType
        || (type instanceof AtomicType atomic && atomic.isIntegral())) {
      return argument;
    }
    throw TypeErrors.unexpectedInput(function, 0, "a number or an interval", argument);
  }

  private static Part counter(Expressions sql, List<Expr> arguments) {
    return new Part(
        Aggregates.unlessNull(sql, arguments, Literal.of(1L, BIGINT)), () -> Sums::addLongs);
  }

  private static Part total(Expressions sql, Expr value) {
    if (value.type() instanceof DecimalType decimal) {
      DecimalType wider = DecimalType.bounded(decimal.precision() + SUM_DIGITS, decimal.scale());
      return new Part(sql.cast(value, wider), () -> new DecimalSum(wider));
    }
    if (value.type() instanceof IntervalType interval) {
      return new Part(value, () -> interval.isYearMonth() ? Sums::addMonths : Sums::addLongs);
    }
    return new Part(value, () -> value.type() == DOUBLE ? Sums::addDoubles : Sums::addLongs);
  }

  private static Value addDoubles(Value earlier, Value later) {
    return earlier.setDouble(earlier.getDouble() + later.getDouble());
  }

  private static Value addLongs(Value earlier, Value later) {
    try {
      return earlier.setLong(Math.addExact(earlier.getLong(), later.getLong()));
    } catch (ArithmeticException e) {
      throw overflow("64 bits");
    }
  }

  private static Value addMonths(Value earlier, Value later) {
    long months = earlier.getLong() + later.getLong();
    if (months != (int) months) {
      throw overflow("an interval");
    }
    return earlier.setLong(months);
  }

  private static MillraceException overflow(String room) {
    return new MillraceException(
        "ARITHMETIC_OVERFLOW",
        "A sum does not fit %s. Cast its input to a wider type, such as DOUBLE.".formatted(room));
  }

  private static final class DecimalSum implements Combiner {
    private final DecimalType type;
    private final Decimal left = new Decimal();
    private final Decimal right = new Decimal();
    private final Decimal sum = new Decimal();

    DecimalSum(DecimalType type) {
      this.type = type;
    }

    @Override
    public Value combine(Value earlier, Value later) {
      Decimals.add(
          earlier.getDecimal(type.scale(), left), later.getDecimal(type.scale(), right), sum);
      if (!Decimals.fits(sum, type.precision())) {
        throw overflow(type.sql());
      }
      return earlier.setDecimal(sum);
    }
  }
}
