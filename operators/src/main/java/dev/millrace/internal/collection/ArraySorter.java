package dev.millrace.internal.collection;

import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.function.ElementOrdering;
import dev.millrace.internal.row.Ordering;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;

/**
 * Scratch that sorts the array that is a call's first argument. Equal elements keep their order.
 */
public final class ArraySorter extends PositionSorter {
  /** The direction, and where NULLs go. */
  public enum Order {
    ASCENDING,
    DESCENDING,
    ASCENDING_NULLS_LAST
  }

  private final Ordering ordering;
  private final RowWriter out = new RowWriter();
  private final Row source = new Row();
  private Order order = Order.ASCENDING;

  public ArraySorter(CallSite site) {
    ordering = new ElementOrdering(site);
  }

  public Row sort(Row array, Order wanted) {
    source.wrap(array.bytes());
    order = wanted;
    return out.start(0).addAll(array, sortPositions(array.size())).finish();
  }

  @Override
  protected boolean overtakes(int later, int earlier) {
    if (order == Order.ASCENDING_NULLS_LAST && source.isNull(later) != source.isNull(earlier)) {
      return source.isNull(earlier);
    }
    int comparison = ordering.compare(source, later, source, earlier);
    return order == Order.DESCENDING ? comparison > 0 : comparison < 0;
  }
}
