package dev.millrace.internal.arithmetic;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.types.DataType;

/** The failures that several kinds of operand share. */
final class ArithmeticErrors {
  private ArithmeticErrors() {}

  static MillraceException overflow(String calculation, DataType type) {
    return overflow("ARITHMETIC_OVERFLOW", calculation, type);
  }

  static MillraceException overflow(String errorClass, String calculation, DataType type) {
    return new MillraceException(
        errorClass,
        "%s overflows %s. Cast an operand to a wider type.".formatted(calculation, type.sql()));
  }

  static void checkDivisor(boolean isZero) {
    if (isZero) {
      throw byZero("DIVIDE_BY_ZERO");
    }
  }

  static void checkModulus(boolean isZero) {
    if (isZero) {
      throw byZero("REMAINDER_BY_ZERO");
    }
  }

  static void checkIntervalDivisor(boolean isZero) {
    if (isZero) {
      throw byZero("INTERVAL_DIVIDED_BY_ZERO");
    }
  }

  private static MillraceException byZero(String errorClass) {
    return new MillraceException(
        errorClass, "The divisor is zero. Divide by nullif(divisor, 0) to get NULL for such rows.");
  }
}
