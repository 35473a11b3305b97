package dev.millrace.internal.decimal;

import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.text.NearestDouble;
import dev.millrace.internal.text.PowersOfTen;
import java.math.RoundingMode;

/**
 * Arithmetic on {@link Decimal}s, done on longs while the digits fit. Results go to {@code into},
 * which may be one of the operands, and are rounded half away from zero.
 */
public final class Decimals {
  /** Stands for a result that does not fit; as a real value it merely takes the wide path. */
  private static final long TOO_WIDE = Long.MIN_VALUE;

  private Decimals() {}

  /** Whether the value, at its present scale, has at most this many digits. */
  public static boolean fits(Decimal value, int precision) {
    if (!value.isCompact()) {
      return value.toBigDecimal().precision() <= precision;
    }
    if (precision > PowersOfTen.MAX_LONG) {
      return true;
    }
    long limit = PowersOfTen.asLong(precision);
    return value.unscaledLong() < limit && value.unscaledLong() > -limit;
  }

  /** Digits before the point; zero or less for a number below one. */
  public static long integerDigits(Decimal value) {
    long digits = narrow(value);
    return (long)
            (digits == TOO_WIDE
                ? value.toBigDecimal().precision()
                : PowersOfTen.digitCount(Math.abs(digits)))
        - value.scale();
  }

  /**
   * Rounds a value of any scale to a type. Returns false, with {@code into} undefined, if it is too
   * large.
   */
  public static boolean toType(Decimal value, int precision, int scale, Decimal into) {
    if (value.scale() == scale) {
      return fits(into.set(value), precision);
    }
    // Extreme exponents are settled first, since scaling by them would take very long.
    long integerDigits = integerDigits(value);
    if (value.signum() == 0 || integerDigits < -scale) {
      into.set(0, scale);
      return true;
    }
    return integerDigits <= precision - scale
        && fits(rescale(value, scale, RoundingMode.HALF_UP, into), precision);
  }

  /** The value at another scale, which may be negative. */
  public static Decimal rescale(Decimal value, int scale, RoundingMode mode, Decimal into) {
    long digits = narrow(value);
    int gained = scale - value.scale();
    if (gained >= 0) {
      long scaled = scaleUp(digits, gained);
      if (scaled != TOO_WIDE) {
        return into.set(scaled, scale);
      }
    } else if (digits != TOO_WIDE && -gained <= PowersOfTen.MAX_LONG) {
      return into.set(divide(digits, PowersOfTen.asLong(-gained), mode), scale);
    }
    return into.set(value.toBigDecimal().setScale(scale, mode));
  }

  /** The rounded quotient of two longs. The divisor is not zero, and the quotient fits. */
  public static long divide(long dividend, long divisor, RoundingMode mode) {
    long quotient = dividend / divisor;
    long remainder = Math.abs(dividend - quotient * divisor);
    if (remainder == 0) {
      return quotient;
    }
    int sign = (dividend ^ divisor) < 0 ? -1 : 1;
    int pastHalf = Long.compare(remainder, Math.abs(divisor) - remainder);
    boolean away =
        switch (mode) {
          case HALF_UP -> pastHalf >= 0;
          case HALF_EVEN -> pastHalf > 0 || (pastHalf == 0 && (quotient & 1) == 1);
          case HALF_DOWN -> pastHalf > 0;
          case CEILING -> sign > 0;
          case FLOOR -> sign < 0;
          case UP -> true;
          case DOWN -> false;
          case UNNECESSARY -> throw new ArithmeticException("Rounding necessary");
        };
    return away ? quotient + sign : quotient;
  }

  /** The quotient at the given scale. The divisor is not zero. */
  public static Decimal divide(Decimal left, Decimal right, int scale, Decimal into) {
    int gained = scale - left.scale() + right.scale();
    long divisor = scaleUp(narrow(right), Math.max(0, -gained));
    long dividend = narrow(left);
    if (dividend != TOO_WIDE && divisor != TOO_WIDE) {
      long quotient = scaledQuotient(Math.abs(dividend), Math.max(0, gained), Math.abs(divisor));
      if (quotient != TOO_WIDE) {
        return into.set((dividend ^ divisor) < 0 ? -quotient : quotient, scale);
      }
    }
    return into.set(left.toBigDecimal().divide(right.toBigDecimal(), scale, RoundingMode.HALF_UP));
  }

  public static int compare(Decimal left, Decimal right) {
    int scale = Math.max(left.scale(), right.scale());
    long a = at(left, scale);
    long b = at(right, scale);
    return a != TOO_WIDE && b != TOO_WIDE
        ? Long.compare(a, b)
        : left.toBigDecimal().compareTo(right.toBigDecimal());
  }

  /** The exact sum, at the larger scale. */
  public static Decimal add(Decimal left, Decimal right, Decimal into) {
    int scale = Math.max(left.scale(), right.scale());
    long sum = sum(at(left, scale), at(right, scale));
    return sum != TOO_WIDE
        ? into.set(sum, scale)
        : into.set(left.toBigDecimal().add(right.toBigDecimal()));
  }

  /** The exact difference, at the larger scale. */
  public static Decimal subtract(Decimal left, Decimal right, Decimal into) {
    int scale = Math.max(left.scale(), right.scale());
    long difference = sum(at(left, scale), -at(right, scale));
    return difference != TOO_WIDE
        ? into.set(difference, scale)
        : into.set(left.toBigDecimal().subtract(right.toBigDecimal()));
  }

  /** The exact product, at the sum of the scales. */
  public static Decimal multiply(Decimal left, Decimal right, Decimal into) {
    long product = product(narrow(left), narrow(right));
    return product != TOO_WIDE
        ? into.set(product, left.scale() + right.scale())
        : into.set(left.toBigDecimal().multiply(right.toBigDecimal()));
  }

  /** The remainder, with the dividend's sign, at the larger scale. The divisor is not zero. */
  public static Decimal remainder(Decimal left, Decimal right, Decimal into) {
    int scale = Math.max(left.scale(), right.scale());
    long a = at(left, scale);
    long b = at(right, scale);
    return a != TOO_WIDE && b != TOO_WIDE
        ? into.set(a % b, scale)
        : into.set(
            left.toBigDecimal()
                .remainder(right.toBigDecimal())
                .setScale(scale, RoundingMode.UNNECESSARY));
  }

  /** The quotient without its fraction, at scale 0. The divisor is not zero. */
  public static Decimal quotient(Decimal left, Decimal right, Decimal into) {
    int scale = Math.max(left.scale(), right.scale());
    long a = at(left, scale);
    long b = at(right, scale);
    return a != TOO_WIDE && b != TOO_WIDE
        ? into.set(a / b, 0)
        : into.set(left.toBigDecimal().divide(right.toBigDecimal(), 0, RoundingMode.DOWN));
  }

  public static Decimal negate(Decimal value, Decimal into) {
    return narrow(value) != TOO_WIDE
        ? into.set(-value.unscaledLong(), value.scale())
        : into.set(value.unscaledValue().negate(), value.scale());
  }

  public static double toDouble(Decimal value) {
    double nearest = nearestDouble(value);
    return Double.isNaN(nearest) ? Double.parseDouble(value.toBigDecimal().toString()) : nearest;
  }

  public static float toFloat(Decimal value) {
    double nearest = nearestDouble(value);
    return NearestDouble.narrowsSafely(nearest)
        ? (float) nearest
        : Float.parseFloat(value.toBigDecimal().toString());
  }

  private static double nearestDouble(Decimal value) {
    long digits = narrow(value);
    return digits == TOO_WIDE
        ? Double.NaN
        : Math.copySign(NearestDouble.of(Math.abs(digits), -value.scale()), (double) digits);
  }

  /**
   * Long division of dividend * 10^exponent, as many digits at a time as the remainder has room
   * for.
   */
  private static long scaledQuotient(long dividend, int exponent, long divisor) {
    int room = PowersOfTen.MAX_LONG - PowersOfTen.digitCount(divisor);
    if (room <= 0 && exponent > 0) {
      return TOO_WIDE;
    }
    long quotient = dividend / divisor;
    long remainder = dividend % divisor;
    for (int left = exponent; left > 0; left -= room) {
      int step = Math.min(left, room);
      remainder *= PowersOfTen.asLong(step);
      quotient = sum(scaleUp(quotient, step), remainder / divisor);
      remainder %= divisor;
    }
    return sum(quotient, remainder >= divisor - remainder ? 1 : 0);
  }

  private static long narrow(Decimal value) {
    return value.isCompact() ? value.unscaledLong() : TOO_WIDE;
  }

  private static long at(Decimal value, int scale) {
    return scaleUp(narrow(value), scale - value.scale());
  }

  private static long scaleUp(long digits, int exponent) {
    if (exponent == 0 || digits == 0) {
      return digits;
    }
    return exponent > PowersOfTen.MAX_LONG
        ? TOO_WIDE
        : product(digits, PowersOfTen.asLong(exponent));
  }

  private static long sum(long a, long b) {
    long sum = a + b;
    return a == TOO_WIDE || b == TOO_WIDE || ((a ^ sum) & (b ^ sum)) < 0 ? TOO_WIDE : sum;
  }

  private static long product(long a, long b) {
    long product = a * b;
    return a == TOO_WIDE || b == TOO_WIDE || Math.multiplyHigh(a, b) != product >> 63
        ? TOO_WIDE
        : product;
  }
}
