package dev.millrace.internal.arithmetic;

import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;

/** The binary operators. */
public enum Operation {
  ADD("+", "add"),
  SUBTRACT("-", "subtract"),
  MULTIPLY("*", "multiply"),
  DIVIDE("/", "divide"),
  QUOTIENT("div", "quotient"),
  REMAINDER("%", "remainder"),
  POSITIVE_REMAINDER("pmod", "positiveRemainder");

  /**
   * Past 38 digits, a result keeps this many after the point even at the cost of those before it.
   */
  private static final int MIN_SCALE = 6;

  private final String symbol;
  private final String method;

  Operation(String symbol, String method) {
    this.symbol = symbol;
    this.method = method;
  }

  String symbol() {
    return symbol;
  }

  /** The name of its method in each class of this package, or how that name starts. */
  String method() {
    return method;
  }

  /** The type of its result for two decimals. */
  DataType resultType(DecimalType left, DecimalType right) {
    int leftWhole = left.precision() - left.scale();
    int rightWhole = right.precision() - right.scale();
    int scale = Math.max(left.scale(), right.scale());
    return switch (this) {
      case ADD, SUBTRACT -> adjusted(Math.max(leftWhole, rightWhole) + 1, scale);
      case MULTIPLY -> adjusted(leftWhole + rightWhole + 1, left.scale() + right.scale());
      case DIVIDE ->
          adjusted(
              leftWhole + right.scale(), Math.max(MIN_SCALE, left.scale() + right.precision() + 1));
      case QUOTIENT -> AtomicType.BIGINT;
      case REMAINDER, POSITIVE_REMAINDER -> adjusted(Math.min(leftWhole, rightWhole), scale);
    };
  }

  private static DecimalType adjusted(int wholeDigits, int scale) {
    int most = DecimalType.MAX_PRECISION;
    return wholeDigits + scale <= most
        ? new DecimalType(wholeDigits + scale, scale)
        : new DecimalType(most, Math.max(most - wholeDigits, Math.min(scale, MIN_SCALE)));
  }
}
