package dev.millrace.internal.arithmetic;

import static dev.millrace.internal.arithmetic.ArithmeticErrors.checkIntervalDivisor;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.decimal.Decimals;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.Integrals;
import java.math.RoundingMode;

/**
 * Arithmetic on intervals of either kind, rounded half away from zero to a month or a microsecond.
 */
public final class IntervalMath {
  private IntervalMath() {}

  /** Scratch that holds a result, once it is known to fit the type of the call. */
  public static final class Result {
    private final Value value = new Value();
    private final Decimal decimal = new Decimal();
    private final CallSite site;
    private final long max;

    public Result(CallSite site) {
      this.site = site;
      max = Integrals.max(site.type());
    }

    private Value of(long amount, boolean overflowed) {
      if (overflowed || amount > max || amount < ~max) {
        throw new MillraceException(
            "INTERVAL_ARITHMETIC_OVERFLOW."
                + (site.arguments().size() == 1 ? "WITHOUT_SUGGESTION" : "WITH_SUGGESTION"),
            "The result of `%s` is out of the range of %s. Check the units of the operands."
                .formatted(site.name(), site.type().sql()));
      }
      return value.setLong(amount);
    }

    private Value of(Decimal whole) {
      return of(whole.unscaledLong(), !whole.isCompact());
    }

    private Value of(double amount) {
      long whole = (long) amount;
      return of(
          Math.abs(amount - (double) whole) >= 0.5 ? whole + (long) Math.signum(amount) : whole,
          !(Math.abs(amount) < 0x1p63));
    }
  }

  public static Value add(long left, long right, @Scratch Result result) {
    long sum = left + right;
    return result.of(sum, ((left ^ sum) & (right ^ sum)) < 0);
  }

  public static Value subtract(long left, long right, @Scratch Result result) {
    long difference = left - right;
    return result.of(difference, ((left ^ right) & (left ^ difference)) < 0);
  }

  public static Value negate(long interval, @Scratch Result result) {
    return subtract(0, interval, result);
  }

  public static Value multiplyByLong(long interval, long factor, @Scratch Result result) {
    return result.of(interval * factor, Integrals.productOverflows(interval, factor));
  }

  public static Value multiplyByDouble(long interval, double factor, @Scratch Result result) {
    return result.of((double) interval * factor);
  }

  public static Value multiplyByDecimal(long interval, Decimal factor, @Scratch Result result) {
    Decimal exact = Decimals.multiply(result.decimal.set(interval, 0), factor, result.decimal);
    return result.of(Decimals.rescale(exact, 0, RoundingMode.HALF_UP, exact));
  }

  public static Value divideByLong(long interval, long divisor, @Scratch Result result) {
    checkIntervalDivisor(divisor == 0);
    return divisor == -1
        ? negate(interval, result)
        : result.value.setLong(Decimals.divide(interval, divisor, RoundingMode.HALF_UP));
  }

  public static Value divideByDouble(long interval, double divisor, @Scratch Result result) {
    checkIntervalDivisor(divisor == 0);
    return result.of((double) interval / divisor);
  }

  public static Value divideByDecimal(long interval, Decimal divisor, @Scratch Result result) {
    checkIntervalDivisor(divisor.signum() == 0);
    return result.of(Decimals.divide(result.decimal.set(interval, 0), divisor, 0, result.decimal));
  }
}
