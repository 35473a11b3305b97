package dev.millrace.internal.arithmetic;

import static dev.millrace.internal.arithmetic.ArithmeticErrors.checkDivisor;
import static dev.millrace.internal.arithmetic.ArithmeticErrors.checkModulus;
import static dev.millrace.internal.arithmetic.ArithmeticErrors.overflow;
import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.INT;

/** Arithmetic on INT and BIGINT, where overflow is an error. */
public final class IntegerMath {
  private IntegerMath() {}

  public static int addInt(int left, int right) {
    try {
      return Math.addExact(left, right);
    } catch (ArithmeticException e) {
      throw overflow(left + " + " + right, INT);
    }
  }

  public static long addLong(long left, long right) {
    try {
      return Math.addExact(left, right);
    } catch (ArithmeticException e) {
      throw overflow(left + " + " + right, BIGINT);
    }
  }

  public static int subtractInt(int left, int right) {
    try {
      return Math.subtractExact(left, right);
    } catch (ArithmeticException e) {
      throw overflow(left + " - " + right, INT);
    }
  }

  public static long subtractLong(long left, long right) {
    try {
      return Math.subtractExact(left, right);
    } catch (ArithmeticException e) {
      throw overflow(left + " - " + right, BIGINT);
    }
  }

  public static int multiplyInt(int left, int right) {
    try {
      return Math.multiplyExact(left, right);
    } catch (ArithmeticException e) {
      throw overflow(left + " * " + right, INT);
    }
  }

  public static long multiplyLong(long left, long right) {
    try {
      return Math.multiplyExact(left, right);
    } catch (ArithmeticException e) {
      throw overflow(left + " * " + right, BIGINT);
    }
  }

  public static int negateInt(int value) {
    return subtractInt(0, value);
  }

  public static long negateLong(long value) {
    return subtractLong(0, value);
  }

  public static long quotientLong(long left, long right) {
    checkDivisor(right == 0);
    if (left == Long.MIN_VALUE && right == -1) {
      throw overflow(left + " div " + right, BIGINT);
    }
    return left / right;
  }

  public static int remainderInt(int left, int right) {
    checkModulus(right == 0);
    return left % right;
  }

  public static long remainderLong(long left, long right) {
    checkModulus(right == 0);
    return left % right;
  }

  public static int positiveRemainderInt(int left, int right) {
    int remainder = remainderInt(left, right);
    return remainder < 0 ? (remainder + right) % right : remainder;
  }

  public static long positiveRemainderLong(long left, long right) {
    long remainder = remainderLong(left, right);
    return remainder < 0 ? (remainder + right) % right : remainder;
  }
}
