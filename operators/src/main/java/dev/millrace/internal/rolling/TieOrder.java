package dev.millrace.internal.rolling;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.row.Ordering;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.DataType;
import java.util.Comparator;
import java.util.List;

/** Orders rows of equal time by the rest of an ORDER BY, whose values are a struct: the tie. */
public final class TieOrder implements Comparator<Bytes> {
  /** One of those values. */
  public record Key(DataType type, boolean descending, boolean nullsFirst) {}

  private final Key[] keys;
  private final Ordering[] orderings;
  private final Row left = new Row();
  private final Row right = new Row();

  /** Without keys, any bytes are a tie. */
  public TieOrder(List<Key> keys) {
    this.keys = keys.toArray(Key[]::new);
    this.orderings = keys.stream().map(key -> new Ordering(key.type())).toArray(Ordering[]::new);
  }

  @Override
  public int compare(Bytes leftTie, Bytes rightTie) {
    for (int i = 0; i < keys.length; i++) {
      int order =
          Integer.signum(orderings[i].compare(left.wrap(leftTie), i, right.wrap(rightTie), i));
      if (order != 0) {
        boolean reversed =
            (left.isNull(i) || right.isNull(i)) ? !keys[i].nullsFirst() : keys[i].descending();
        return reversed ? -order : order;
      }
    }
    return 0;
  }
}
