package dev.millrace.internal.row;

import static dev.millrace.internal.types.AtomicType.DOUBLE;
import static dev.millrace.internal.types.AtomicType.FLOAT;

import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import org.jspecify.annotations.Nullable;

/**
 * Re-encodes values of one type so that equal SQL values have equal bytes: one NaN, one zero, data
 * in field order and map entries in key order. It belongs to one thread.
 */
public final class Canonicalizer {
  private final Carrier carrier;
  private final Canonicalizer[] members;
  private final @Nullable Ordering keyOrdering;
  private final Value result = new Value();
  private final Value member = new Value();
  private final Row row = new Row();
  private final RowWriter writer = new RowWriter();
  private int[] entryOrder = new int[0];

  public Canonicalizer(DataType type) {
    carrier = type.carrier();
    members = type.memberTypes().stream().map(Canonicalizer::new).toArray(Canonicalizer[]::new);
    keyOrdering = type instanceof MapType map ? new Ordering(map.key()) : null;
  }

  /** Whether equal values of the type can be stored differently. */
  public static boolean isNeeded(DataType type) {
    Carrier carrier = type.carrier();
    return carrier == Carrier.FLOAT || carrier == Carrier.DOUBLE || carrier == Carrier.ROW;
  }

  /** The canonical form, valid until the next call. */
  public Value apply(Value value) {
    // Adding zero turns -0.0 into 0.0, and the conversions to bits give every NaN the same ones.
    return switch (carrier) {
      case FLOAT -> result.setInt(Float.floatToIntBits(value.getFloat() + 0.0f));
      case DOUBLE -> result.setLong(Double.doubleToLongBits(value.getDouble() + 0.0));
      case ROW -> result.setRow(rewrite(value.getRow(row)));
      default -> value;
    };
  }

  private Row rewrite(Row source) {
    if (keyOrdering != null) {
      sortEntries(source, keyOrdering);
    }
    writer.start(source.size());
    for (int i = 0; i < source.size(); i++) {
      Value value = source.get(keyOrdering == null ? i : entryOrder[i / 2] + i % 2, member);
      if (value != null) {
        writer.set(i, members[i % members.length].apply(value));
      }
    }
    return writer.finish();
  }

  /** A binary insertion sort of the keys' positions. */
  private void sortEntries(Row map, Ordering ordering) {
    int count = map.size() / 2;
    if (entryOrder.length < count) {
      entryOrder = new int[2 * count];
    }
    for (int entry = 0; entry < count; entry++) {
      int low = 0;
      int high = entry;
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (ordering.compare(map, entryOrder[middle], map, 2 * entry) <= 0) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      System.arraycopy(entryOrder, low, entryOrder, low + 1, entry - low);
      entryOrder[low] = 2 * entry;
    }
  }
}
