package dev.millrace.internal.arithmetic;

import static dev.millrace.internal.arithmetic.ArithmeticErrors.checkDivisor;
import static dev.millrace.internal.arithmetic.ArithmeticErrors.checkModulus;

/** Arithmetic on FLOAT and DOUBLE: that of IEEE 754, except that a zero divisor is an error. */
public final class FloatingMath {
  private FloatingMath() {}

  public static float addFloat(float left, float right) {
    return left + right;
  }

  public static double addDouble(double left, double right) {
    return left + right;
  }

  public static float subtractFloat(float left, float right) {
    return left - right;
  }

  public static double subtractDouble(double left, double right) {
    return left - right;
  }

  public static float multiplyFloat(float left, float right) {
    return left * right;
  }

  public static double multiplyDouble(double left, double right) {
    return left * right;
  }

  public static float negateFloat(float value) {
    return -value;
  }

  public static double negateDouble(double value) {
    return -value;
  }

  public static double divideDouble(double left, double right) {
    checkDivisor(right == 0);
    return left / right;
  }

  public static float remainderFloat(float left, float right) {
    checkModulus(right == 0);
    return left % right;
  }

  public static double remainderDouble(double left, double right) {
    checkModulus(right == 0);
    return left % right;
  }

  public static float positiveRemainderFloat(float left, float right) {
    float remainder = remainderFloat(left, right);
    return remainder < 0 ? (remainder + right) % right : remainder;
  }

  public static double positiveRemainderDouble(double left, double right) {
    double remainder = remainderDouble(left, right);
    return remainder < 0 ? (remainder + right) % right : remainder;
  }
}
