package dev.millrace.internal.row;

import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import org.jspecify.annotations.Nullable;

/**
 * SQL's order and equality for values of one type: NULL comes first, NaN equals itself and comes
 * last, and -0.0 equals 0.0. It holds scratch space, so it belongs to one thread.
 */
public class Ordering {
  private final Carrier carrier;
  private final Ordering[] members;
  private final Value leftValue = new Value();
  private final Value rightValue = new Value();
  private final Row leftRow = new Row();
  private final Row rightRow = new Row();
  private final Decimal leftDecimal = new Decimal();
  private final Decimal rightDecimal = new Decimal();

  public Ordering(DataType type) {
    carrier = type.carrier();
    members = type.memberTypes().stream().map(Ordering::new).toArray(Ordering[]::new);
  }

  /** False for a type that holds a map. */
  public static boolean isOrderable(DataType type) {
    return !(type instanceof MapType)
        && type.memberTypes().stream().allMatch(Ordering::isOrderable);
  }

  public static int compareDoubles(double left, double right) {
    return left == right ? 0 : Double.compare(left, right);
  }

  /** Compares decimals of any scales. */
  public static int compareDecimals(Decimal left, Decimal right) {
    return left.isCompact() && right.isCompact() && left.scale() == right.scale()
        ? Long.compare(left.unscaledLong(), right.unscaledLong())
        : left.toBigDecimal().compareTo(right.toBigDecimal());
  }

  public final int compare(@Nullable Value left, @Nullable Value right) {
    if (left == null || right == null) {
      return Boolean.compare(left != null, right != null);
    }
    return switch (carrier) {
      case BOOLEAN, INT, LONG -> Long.compare(left.getLong(), right.getLong());
      case FLOAT -> compareDoubles(left.getFloat(), right.getFloat());
      case DOUBLE -> compareDoubles(left.getDouble(), right.getDouble());
      case DECIMAL ->
          compareDecimals(left.getDecimal(0, leftDecimal), right.getDecimal(0, rightDecimal));
      case BYTES -> left.getBytes().compare(right.getBytes());
      case ROW -> compareRows(left.getRow(leftRow), right.getRow(rightRow));
    };
  }

  /** Compares a member of one row with a member of another. */
  public final int compare(Row left, int leftIndex, Row right, int rightIndex) {
    return compare(left.get(leftIndex, leftValue), right.get(rightIndex, rightValue));
  }

  /** Two NULLs count as equal. */
  public final boolean equal(@Nullable Value left, @Nullable Value right) {
    return compare(left, right) == 0;
  }

  private int compareRows(Row left, Row right) {
    int shared = Math.min(left.size(), right.size());
    for (int i = 0; i < shared; i++) {
      int order = members[i % members.length].compare(left, i, right, i);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(left.size(), right.size());
  }
}
