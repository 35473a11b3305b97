package dev.millrace.internal.collection;

import dev.millrace.internal.row.Ordering;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.DataType;

/**
 * Finds the equal elements of an array, or the equal keys of a map. It sorts them, so unlike a hash
 * table it takes n log n steps whatever a message holds.
 */
public final class Duplicates extends PositionSorter {
  private final Ordering ordering;
  private final int stride;
  private final Row source = new Row();
  private int[] first = new int[0];
  private int[] last = new int[0];

  /** The container is an array or a map, whose elements or keys can be ordered. */
  public Duplicates(DataType container) {
    ordering = new Ordering(container.memberTypes().get(0));
    stride = container.memberTypes().size();
  }

  /** Positions then count the elements of an array, or the entries of a map. */
  public void find(Row container) {
    source.wrap(container.bytes());
    int count = container.size() / stride;
    int[] order = sortPositions(count);
    if (first.length < count) {
      first = new int[order.length];
      last = new int[order.length];
    }
    int leader = 0;
    for (int i = 0; i < count; i++) {
      if (i == 0 || overtakes(leader, order[i])) {
        leader = order[i];
      }
      first[order[i]] = leader;
      last[leader] = order[i];
    }
  }

  /** The first position that holds the same value. */
  public int first(int position) {
    return first[position];
  }

  /** The last position that holds the same value. */
  public int last(int position) {
    return last[first[position]];
  }

  @Override
  protected boolean overtakes(int later, int earlier) {
    return ordering.compare(source, later * stride, source, earlier * stride) < 0;
  }
}
