package dev.millrace.internal.aggregate;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.state.StateTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns a cell's stored row, in which each growing part is a handle, to and from its partial
 * results.
 */
final class GrowingParts {
  private final @Nullable PartStore[] stores;
  private final Shelf[] shelves;
  private final PartialResults smallParts;
  private final BytesBuilder held = new BytesBuilder();
  private final Row handles = new Row();
  private final RowWriter updated = new RowWriter();
  private final RowWriter whole = new RowWriter();
  private final Value handle = new Value();
  private final Value partial = new Value();

  GrowingParts(List<Part> parts, StateTable table) {
    stores = new PartStore[parts.size()];
    List<Shelf> used = new ArrayList<>();
    List<Part> small = new ArrayList<>(parts);
    for (int i = 0; i < stores.length; i++) {
      Function<Shelf, PartStore> store = parts.get(i).store();
      if (store != null) {
        Shelf shelf = new Shelf(table, i);
        used.add(shelf);
        stores[i] = store.apply(shelf);
        small.set(i, new Part(parts.get(i).ofOneRow(), () -> (earlier, later) -> earlier));
      }
    }
    shelves = used.toArray(Shelf[]::new);
    smallParts = new PartialResults(small);
  }

  /**
   * Turns to a cell. Gives a copy of its stored row, which outlasts the other methods' use of
   * tables.
   */
  @Nullable Bytes open(int keyGroup, Bytes cell, @Nullable Bytes stored) {
    for (Shelf shelf : shelves) {
      shelf.moveTo(keyGroup, cell);
    }
    return stored == null ? null : held.clear().append(stored).view();
  }

  /** The stored row with an input row added. Whatever can fail comes before the first write. */
  Row add(@Nullable Row before, Row row) {
    Row small = smallParts.merge(before, row);
    int first = row.size() - stores.length;
    for (int i = 0; i < stores.length; i++) {
      PartStore store = stores[i];
      if (store != null && row.get(first + i, partial) != null) {
        store.prepare(before == null ? null : before.get(i, handle), partial);
      }
    }
    updated.start(stores.length);
    for (int i = 0; i < stores.length; i++) {
      PartStore store = stores[i];
      if (store != null && row.get(first + i, partial) != null) {
        updated.set(i, store.add(before == null ? null : before.get(i, handle), partial));
      } else {
        updated.copy(i, small, i);
      }
    }
    return updated.finish();
  }

  Row read(Bytes stored, boolean forMerging) {
    handles.wrap(stored);
    whole.start(stores.length);
    for (int i = 0; i < stores.length; i++) {
      PartStore store = stores[i];
      if (store != null && handles.get(i, handle) != null) {
        whole.set(i, forMerging ? store.read(handle) : store.readForResult(handle));
      } else {
        whole.copy(i, handles, i);
      }
    }
    return whole.finish();
  }

  void remove(Bytes stored) {
    handles.wrap(stored);
    for (int i = 0; i < stores.length; i++) {
      PartStore store = stores[i];
      if (store != null && handles.get(i, handle) != null) {
        store.remove(handle);
      }
    }
  }
}
