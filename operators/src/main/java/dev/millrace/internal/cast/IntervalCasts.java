package dev.millrace.internal.cast;

import dev.millrace.internal.decimal.Decimals;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.time.Intervals;
import dev.millrace.internal.time.Micros;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.Integrals;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.IntervalType.Unit;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Casts to and from intervals. A number counts the interval's last unit. */
public final class IntervalCasts {
  private IntervalCasts() {}

  public static Value intervalToInterval(long value, @Scratch CastTarget target) {
    return target.result.setLong(Intervals.truncate(value, (IntervalType) target.type));
  }

  public static @Nullable Value intervalToIntegral(long value, @Scratch CastTarget target) {
    return target.whole(value / lastUnit(target.source), value);
  }

  public static @Nullable Value intervalToDecimal(long value, @Scratch CastTarget target) {
    return target.round(
        ((IntervalType) target.source).end() == Unit.SECOND
            ? target.decimal.set(value, Micros.DIGITS)
            : target.decimal.set(value / lastUnit(target.source), 0));
  }

  public static @Nullable Value integralToInterval(long count, @Scratch CastTarget target) {
    long unit = lastUnit(target.type);
    return Integrals.productOverflows(count, unit)
        ? target.overflow(target.result.setLong(count))
        : target.whole(count * unit, count);
  }

  public static @Nullable Value decimalToInterval(Decimal count, @Scratch CastTarget target) {
    Decimal exact =
        Decimals.multiply(count, target.decimal.set(lastUnit(target.type), 0), target.decimal);
    return NumberCasts.toWhole(
        Decimals.rescale(exact, 0, RoundingMode.HALF_UP, exact), count, target);
  }

  private static long lastUnit(DataType interval) {
    return Intervals.size(((IntervalType) interval).end());
  }
}
