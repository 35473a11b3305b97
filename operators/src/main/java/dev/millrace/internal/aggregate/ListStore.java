package dev.millrace.internal.aggregate;

import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an array in chunks. The handle's high half counts the chunks, and its low half the
 * elements.
 */
final class ListStore implements PartStore {
  private static final int CHUNK_BYTES = 256;

  private final Shelf shelf;
  private final RowWriter chunk = new RowWriter();
  private final RowWriter whole = new RowWriter();
  private final Row added = new Row();
  private final Value result = new Value();

  ListStore(Shelf shelf) {
    this.shelf = shelf;
  }

  @Override
  public Value add(@Nullable Value handle, Value partial) {
    int chunks = handle == null ? 0 : chunks(handle);
    int elements = handle == null ? 0 : (int) handle.getLong();
    partial.getRow(added);
    chunk.start(0);
    if (chunks > 0) {
      chunk.addAll(shelf.chunk(--chunks));
    }
    for (int i = 0; i < added.size(); i++) {
      if (chunk.data().length() + chunk.size() * Long.BYTES >= CHUNK_BYTES) {
        shelf.putChunk(chunks++, chunk.finish());
        chunk.start(0);
      }
      chunk.copy(chunk.add(), added, i);
    }
    shelf.putChunk(chunks++, chunk.finish());
    return result.setLong(
        (long) chunks << Integer.SIZE | Integer.toUnsignedLong(elements + added.size()));
  }

  @Override
  public Value read(Value handle) {
    whole.start(0);
    for (int number = 0; number < chunks(handle); number++) {
      whole.addAll(shelf.chunk(number));
    }
    return result.setRow(whole.finish());
  }

  @Override
  public void remove(Value handle) {
    shelf.removeChunks(chunks(handle));
  }

  static int chunks(Value handle) {
    return (int) (handle.getLong() >>> Integer.SIZE);
  }
}
