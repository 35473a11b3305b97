package dev.millrace.internal.types;

/** The ranges of the types that are carried as an int or a long. */
public final class Integrals {
  private Integrals() {}

  /** The greatest value; the least is its complement. */
  public static long max(DataType type) {
    if (type == AtomicType.TINYINT) {
      return Byte.MAX_VALUE;
    }
    if (type == AtomicType.SMALLINT) {
      return Short.MAX_VALUE;
    }
    return type.carrier() == Carrier.INT ? Integer.MAX_VALUE : Long.MAX_VALUE;
  }

  /**
   * As in Spark, 2^63 passes, since it is the double nearest to the greatest long. NaN does not.
   */
  public static boolean fitsLong(double value) {
    return Math.abs(value) <= 0x1p63;
  }

  public static boolean productOverflows(long left, long right) {
    return Math.multiplyHigh(left, right) != (left * right) >> 63;
  }
}
