package dev.millrace.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import org.jspecify.annotations.Nullable;

/** Keeps an array of unequal members: a list, as state cannot be scanned, and a mark for each. */
final class SetStore implements PartStore {
  private final Shelf shelf;
  private final ListStore list;
  private final RowWriter picked = new RowWriter();
  private final Row members = new Row();
  private final Value member = new Value();
  private Row fresh = new Row();

  SetStore(Shelf shelf) {
    this.shelf = shelf;
    this.list = new ListStore(shelf);
  }

  @Override
  public void prepare(@Nullable Value handle, Value partial) {
    partial.getRow(members);
    picked.start(0);
    for (int i = 0; i < members.size(); i++) {
      if (handle == null || !shelf.isMarked(memberAt(members, i))) {
        picked.copy(picked.add(), members, i);
      }
    }
    fresh = picked.finish();
  }

  /** The members that {@link #prepare} found to be new. */
  Row fresh() {
    return fresh;
  }

  @Override
  public Value add(@Nullable Value handle, Value partial) {
    if (handle != null && fresh.size() == 0) {
      return handle;
    }
    for (int i = 0; i < fresh.size(); i++) {
      shelf.mark(memberAt(fresh, i));
    }
    return list.add(handle, member.setRow(fresh));
  }

  @Override
  public Value read(Value handle) {
    return list.read(handle);
  }

  @Override
  public void remove(Value handle) {
    for (int number = 0; number < ListStore.chunks(handle); number++) {
      Row chunk = picked.start(0).addAll(shelf.chunk(number)).finish();
      for (int i = 0; i < chunk.size(); i++) {
        shelf.unmark(memberAt(chunk, i));
      }
    }
    list.remove(handle);
  }

  private Value memberAt(Row array, int index) {
    return requireNonNull(array.get(index, member));
  }
}
