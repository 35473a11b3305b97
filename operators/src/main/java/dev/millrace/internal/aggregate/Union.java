package dev.millrace.internal.aggregate;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.state.KeyGroups;
import java.util.Arrays;

/**
 * Merges arrays of unequal members, which are canonical and never NULL, keeping the order of first
 * sight.
 */
final class Union implements Combiner {
  private final RowWriter union = new RowWriter();
  private final Row known = new Row();
  private final Row candidates = new Row();
  private final Value member = new Value();
  private final Value other = new Value();
  private final BytesBuilder bits = new BytesBuilder();

  /** A hash table of positions in {@link #known}, counted from 1. */
  private int[] slots = new int[0];

  private int mask;

  @Override
  public Value combine(Value earlier, Value later) {
    earlier.getRow(known);
    later.getRow(candidates);
    int capacity = Integer.highestOneBit(known.size() + 1) * 4;
    if (slots.length < capacity) {
      slots = new int[capacity];
    }
    Arrays.fill(slots, 0, capacity, 0);
    mask = capacity - 1;
    for (int i = 0; i < known.size(); i++) {
      slots[find(known, i)] = i + 1;
    }
    union.start(0).addAll(known);
    for (int i = 0; i < candidates.size(); i++) {
      if (slots[find(candidates, i)] == 0) {
        union.copy(union.add(), candidates, i);
      }
    }
    return earlier.setRow(union.finish());
  }

  /** The slot that holds the member, or the free one where it belongs. */
  private int find(Row array, int index) {
    array.get(index, member);
    int slot =
        (int)
                KeyGroups.hash(
                    member.isFixed()
                        ? bits.clear().putLong(member.getLong()).view()
                        : member.getBytes())
            & mask;
    while (slots[slot] != 0 && !isMember(slots[slot] - 1)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private boolean isMember(int position) {
    known.get(position, other);
    return member.isFixed()
        ? other.isFixed() && member.getLong() == other.getLong()
        : !other.isFixed() && member.getBytes().contentEquals(other.getBytes());
  }
}
