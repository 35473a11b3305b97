package dev.millrace.internal.cast;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.decimal.Decimals;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.text.NumberParser;
import dev.millrace.internal.text.NumberPrinter;
import dev.millrace.internal.types.Integrals;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Casts among numbers and booleans. A fraction is cut off for an integer, and rounded for a
 * decimal.
 */
public final class NumberCasts {
  private NumberCasts() {}

  public static int booleanToIntegral(boolean value) {
    return value ? 1 : 0;
  }

  public static boolean integralToBoolean(long value) {
    return value != 0;
  }

  public static @Nullable Value integralToIntegral(long value, @Scratch CastTarget target) {
    return target.whole(value, value);
  }

  public static float integralToFloat(long value) {
    return (float) value;
  }

  public static double integralToDouble(long value) {
    return (double) value;
  }

  public static @Nullable Value integralToDecimal(long value, @Scratch CastTarget target) {
    return target.round(target.decimal.set(value, 0));
  }

  public static double floatToDouble(float value) {
    return value;
  }

  public static boolean doubleToBoolean(double value) {
    return value != 0;
  }

  public static @Nullable Value doubleToIntegral(double value, @Scratch CastTarget target) {
    return Integrals.fitsLong(value) && target.holds((long) value)
        ? target.result.setLong((long) value)
        : target.overflow(target.result.setDouble(value));
  }

  public static float doubleToFloat(double value) {
    return (float) value;
  }

  /**
   * Rounds the digits that the double prints as, so 1.005 becomes 1.01. NaN and infinities are
   * NULL.
   */
  public static @Nullable Value doubleToDecimal(
      double value,
      @Scratch CastTarget target,
      @Scratch BytesBuilder digits,
      @Scratch NumberParser parser) {
    NumberPrinter.appendDouble(digits, value);
    return parser.parseDecimal(digits.array(), 0, digits.length(), target.decimal)
        ? target.round(target.decimal)
        : null;
  }

  public static boolean decimalToBoolean(Decimal value) {
    return value.signum() != 0;
  }

  public static @Nullable Value decimalToIntegral(Decimal value, @Scratch CastTarget target) {
    return toWhole(Decimals.rescale(value, 0, RoundingMode.DOWN, target.decimal), value, target);
  }

  public static float decimalToFloat(Decimal value) {
    return Decimals.toFloat(value);
  }

  public static double decimalToDouble(Decimal value) {
    return Decimals.toDouble(value);
  }

  public static @Nullable Value decimalToDecimal(Decimal value, @Scratch CastTarget target) {
    return target.round(value);
  }

  /** The digits without their point, or an overflow of the input that they came from. */
  static @Nullable Value toWhole(Decimal digits, Decimal input, CastTarget target) {
    return digits.isCompact() && target.holds(digits.unscaledLong())
        ? target.result.setLong(digits.unscaledLong())
        : target.overflow(target.result.setDecimal(input));
  }
}
