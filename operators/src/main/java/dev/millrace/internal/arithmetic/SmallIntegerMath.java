package dev.millrace.internal.arithmetic;

import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.types.AtomicType;

/** Arithmetic on TINYINT and SMALLINT, done in an int and then checked. */
public final class SmallIntegerMath {
  private static final String BINARY_OVERFLOW = "BINARY_ARITHMETIC_OVERFLOW";

  private SmallIntegerMath() {}

  public static int addInt(int left, int right, CallSite site) {
    return checked(left + right, BINARY_OVERFLOW, site);
  }

  public static int subtractInt(int left, int right, CallSite site) {
    return checked(left - right, BINARY_OVERFLOW, site);
  }

  public static int multiplyInt(int left, int right, CallSite site) {
    return checked(left * right, BINARY_OVERFLOW, site);
  }

  public static int negateInt(int value, CallSite site) {
    return checked(-value, "ARITHMETIC_OVERFLOW", site);
  }

  public static int remainderInt(int left, int right) {
    return IntegerMath.remainderInt(left, right);
  }

  public static int positiveRemainderInt(int left, int right) {
    return IntegerMath.positiveRemainderInt(left, right);
  }

  private static int checked(int result, String errorClass, CallSite site) {
    if (result != (site.type() == AtomicType.TINYINT ? (byte) result : (short) result)) {
      throw ArithmeticErrors.overflow(
          errorClass, "The result of `%s`, %d,".formatted(site.name(), result), site.type());
    }
    return result;
  }
}
