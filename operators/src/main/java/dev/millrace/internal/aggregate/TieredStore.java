package dev.millrace.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a sketch so that a row rewrites little of it. The latest rows are summarized in the handle.
 * When that outgrows its room it is merged into the first tier, which overflows into a larger one
 * in the same way.
 */
final class TieredStore implements PartStore {
  private static final int HEAD_BYTES = 1024;
  private static final int GROWTH = 16;

  // The handle's fields. The count of spills makes it change when only a tier does.
  private static final int HEAD = 0;
  private static final int TIERS = 1;
  private static final int SPILLS = 2;

  private final Shelf shelf;
  private final Combiner combiner;
  private final RowWriter writer = new RowWriter();
  private final BytesBuilder buffer = new BytesBuilder();
  private final Row fields = new Row();
  private final Value earlier = new Value();
  private final Value carried = new Value();

  TieredStore(Shelf shelf, Combiner combiner) {
    this.shelf = shelf;
    this.combiner = combiner;
  }

  @Override
  public Value add(@Nullable Value handle, Value partial) {
    int tiers = handle == null ? 0 : handle.getRow(fields).getInt(TIERS);
    long spills = handle == null ? 0 : fields.getLong(SPILLS);
    Value head = combine(handle == null ? null : fields.get(HEAD, earlier), partial);
    if (head.getBytes().length() > HEAD_BYTES) {
      tiers = spill(head, tiers);
      spills++;
      head = null;
    }
    return carried.setRow(
        writer.start(3).set(HEAD, head).setInt(TIERS, tiers).setLong(SPILLS, spills).finish());
  }

  /** Gives the new number of tiers. */
  private int spill(Value head, int tiers) {
    Value moving = copy(head);
    long room = HEAD_BYTES * GROWTH;
    for (int tier = 0; ; tier++, room *= GROWTH) {
      moving = combine(tier < tiers ? shelf.chunk(tier).get(0, earlier) : null, moving);
      if (moving.getBytes().length() <= room) {
        shelf.putChunk(tier, writer.start(1).set(0, moving).finish());
        return Math.max(tiers, tier + 1);
      }
      moving = copy(moving);
      shelf.putChunk(tier, writer.start(1).finish());
    }
  }

  @Override
  public Value read(Value handle) {
    Value all = handle.getRow(fields).get(HEAD, carried);
    for (int tier = 0; tier < fields.getInt(TIERS); tier++) {
      Value older = shelf.chunk(tier).get(0, earlier);
      if (older != null) {
        all = copy(all == null ? older : combiner.combine(older, all));
      }
    }
    return requireNonNull(all);
  }

  @Override
  public void remove(Value handle) {
    shelf.removeChunks(handle.getRow(fields).getInt(TIERS));
  }

  private Value combine(@Nullable Value first, Value second) {
    return first == null ? second : combiner.combine(first, second);
  }

  /** Takes a value out of the combiner's or the table's buffer, which their next call reuses. */
  private Value copy(Value value) {
    return carried.setBytes(buffer.clear().append(value.getBytes()).view());
  }
}
