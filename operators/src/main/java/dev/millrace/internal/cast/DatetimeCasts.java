package dev.millrace.internal.cast;

import dev.millrace.internal.decimal.Decimals;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.SessionZone;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.time.Micros;
import dev.millrace.internal.types.Integrals;
import java.math.RoundingMode;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Casts to and from dates and timestamps. A number counts seconds since 1970; "local" is
 * TIMESTAMP_NTZ.
 */
public final class DatetimeCasts {
  private DatetimeCasts() {}

  public static @Nullable Value dateToTimestamp(
      int days, @Scratch CastTarget target, @Scratch SessionZone zone) {
    try {
      return target.result.setLong(zone.get().startOfDay(days));
    } catch (ArithmeticException e) {
      return target.overflow(target.result.setInt(days));
    }
  }

  public static @Nullable Value dateToLocal(int days, @Scratch CastTarget target) {
    return Integrals.productOverflows(days, Micros.PER_DAY)
        ? target.overflow(target.result.setInt(days))
        : target.result.setLong(days * Micros.PER_DAY);
  }

  public static int timestampToDate(long micros, @Scratch SessionZone zone) {
    return zone.get().dateAt(micros);
  }

  public static @Nullable Value timestampToLocal(
      long micros, @Scratch CastTarget target, @Scratch SessionZone zone) {
    try {
      return target.result.setLong(zone.get().toLocal(micros));
    } catch (ArithmeticException e) {
      return target.overflow(target.result.setLong(micros));
    }
  }

  public static int localToDate(long micros) {
    return Micros.date(micros);
  }

  public static @Nullable Value localToTimestamp(
      long micros, @Scratch CastTarget target, @Scratch SessionZone zone) {
    try {
      return target.result.setLong(zone.get().toInstant(micros));
    } catch (ArithmeticException e) {
      return target.overflow(target.result.setLong(micros));
    }
  }

  public static @Nullable Value timestampToIntegral(long micros, @Scratch CastTarget target) {
    return target.whole(Math.floorDiv(micros, Micros.PER_SECOND), micros);
  }

  public static double timestampToDouble(long micros) {
    return (double) micros / Micros.PER_SECOND;
  }

  public static @Nullable Value timestampToDecimal(long micros, @Scratch CastTarget target) {
    return target.round(target.decimal.set(micros, Micros.DIGITS));
  }

  /** As in Spark, too many seconds give the first or the last timestamp. */
  public static long integralToTimestamp(long seconds) {
    return TimeUnit.SECONDS.toMicros(seconds);
  }

  public static @Nullable Value doubleToTimestamp(double seconds, @Scratch CastTarget target) {
    double micros = seconds * Micros.PER_SECOND;
    if (Integrals.fitsLong(micros)) {
      return target.result.setLong((long) micros);
    }
    Value input = target.result.setDouble(seconds);
    return Double.isFinite(seconds) ? target.overflow(input) : target.malformed(input);
  }

  public static @Nullable Value decimalToTimestamp(Decimal seconds, @Scratch CastTarget target) {
    return NumberCasts.toWhole(
        Decimals.rescale(seconds, Micros.DIGITS, RoundingMode.DOWN, target.decimal),
        seconds,
        target);
  }
}
