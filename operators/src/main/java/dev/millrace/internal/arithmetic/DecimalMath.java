package dev.millrace.internal.arithmetic;

import static dev.millrace.internal.arithmetic.ArithmeticErrors.checkDivisor;
import static dev.millrace.internal.arithmetic.ArithmeticErrors.checkModulus;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.decimal.Decimals;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DecimalType;

/** Arithmetic on decimals: the exact result, rounded once to the type of the call. */
public final class DecimalMath {
  private DecimalMath() {}

  public static Decimal add(Decimal left, Decimal right, CallSite site, @Scratch Decimal out) {
    return rounded(Decimals.add(left, right, out), site);
  }

  public static Decimal subtract(Decimal left, Decimal right, CallSite site, @Scratch Decimal out) {
    return rounded(Decimals.subtract(left, right, out), site);
  }

  public static Decimal multiply(Decimal left, Decimal right, CallSite site, @Scratch Decimal out) {
    return rounded(Decimals.multiply(left, right, out), site);
  }

  public static Decimal negate(Decimal value, @Scratch Decimal out) {
    return Decimals.negate(value, out);
  }

  public static Decimal divide(Decimal left, Decimal right, CallSite site, @Scratch Decimal out) {
    checkDivisor(right.signum() == 0);
    return rounded(Decimals.divide(left, right, ((DecimalType) site.type()).scale(), out), site);
  }

  public static long quotient(Decimal left, Decimal right, @Scratch Decimal out) {
    checkDivisor(right.signum() == 0);
    if (!Decimals.quotient(left, right, out).isCompact()) {
      throw ArithmeticErrors.overflow(
          left.toBigDecimal() + " div " + right.toBigDecimal(), AtomicType.BIGINT);
    }
    return out.unscaledLong();
  }

  public static Decimal remainder(
      Decimal left, Decimal right, CallSite site, @Scratch Decimal out) {
    checkModulus(right.signum() == 0);
    return rounded(Decimals.remainder(left, right, out), site);
  }

  public static Decimal positiveRemainder(
      Decimal left, Decimal right, CallSite site, @Scratch Decimal out) {
    checkModulus(right.signum() == 0);
    if (Decimals.remainder(left, right, out).signum() < 0) {
      Decimals.remainder(Decimals.add(out, right, out), right, out);
    }
    return rounded(out, site);
  }

  private static Decimal rounded(Decimal value, CallSite site) {
    DecimalType type = (DecimalType) site.type();
    if (!Decimals.toType(value, type.precision(), type.scale(), value)) {
      throw new MillraceException(
          "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION",
          "The result of `%s` has too many digits for %s. Cast the operands to a smaller scale, or to DOUBLE."
              .formatted(site.name(), type.sql()));
    }
    return value;
  }
}
