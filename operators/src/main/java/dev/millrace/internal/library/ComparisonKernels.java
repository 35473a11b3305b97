package dev.millrace.internal.library;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.function.ArgumentOrdering;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Ordering;
import dev.millrace.internal.row.Value;

/** The comparisons that run for each row, for each way of carrying a value. */
public final class ComparisonKernels {
  private ComparisonKernels() {}

  public static boolean equal(long left, long right) {
    return left == right;
  }

  public static boolean equal(double left, double right) {
    return Ordering.compareDoubles(left, right) == 0;
  }

  public static boolean equal(Decimal left, Decimal right) {
    return Ordering.compareDecimals(left, right) == 0;
  }

  public static boolean equal(Bytes left, Bytes right) {
    return left.contentEquals(right);
  }

  public static boolean equal(Value left, Value right, @Scratch ArgumentOrdering ordering) {
    return ordering.compare(left, right) == 0;
  }

  public static boolean less(long left, long right) {
    return left < right;
  }

  public static boolean less(double left, double right) {
    return Ordering.compareDoubles(left, right) < 0;
  }

  public static boolean less(Decimal left, Decimal right) {
    return Ordering.compareDecimals(left, right) < 0;
  }

  public static boolean less(Bytes left, Bytes right) {
    return left.compare(right) < 0;
  }

  public static boolean less(Value left, Value right, @Scratch ArgumentOrdering ordering) {
    return ordering.compare(left, right) < 0;
  }

  public static boolean atMost(long left, long right) {
    return left <= right;
  }

  public static boolean atMost(double left, double right) {
    return Ordering.compareDoubles(left, right) <= 0;
  }

  public static boolean atMost(Decimal left, Decimal right) {
    return Ordering.compareDecimals(left, right) <= 0;
  }

  public static boolean atMost(Bytes left, Bytes right) {
    return left.compare(right) <= 0;
  }

  public static boolean atMost(Value left, Value right, @Scratch ArgumentOrdering ordering) {
    return ordering.compare(left, right) <= 0;
  }

  public static boolean greater(long left, long right) {
    return left > right;
  }

  public static boolean greater(double left, double right) {
    return Ordering.compareDoubles(left, right) > 0;
  }

  public static boolean greater(Decimal left, Decimal right) {
    return Ordering.compareDecimals(left, right) > 0;
  }

  public static boolean greater(Bytes left, Bytes right) {
    return left.compare(right) > 0;
  }

  public static boolean greater(Value left, Value right, @Scratch ArgumentOrdering ordering) {
    return ordering.compare(left, right) > 0;
  }

  public static boolean atLeast(long left, long right) {
    return left >= right;
  }

  public static boolean atLeast(double left, double right) {
    return Ordering.compareDoubles(left, right) >= 0;
  }

  public static boolean atLeast(Decimal left, Decimal right) {
    return Ordering.compareDecimals(left, right) >= 0;
  }

  public static boolean atLeast(Bytes left, Bytes right) {
    return left.compare(right) >= 0;
  }

  public static boolean atLeast(Value left, Value right, @Scratch ArgumentOrdering ordering) {
    return ordering.compare(left, right) >= 0;
  }
}
