package dev.millrace.internal.row;

import dev.millrace.internal.bytes.Bytes;

/** Lays stored rows out anew, after an edit of the query has added or removed fields. */
public final class FieldMover {
  private final int[] origins;
  private final Row stored = new Row();
  private final RowWriter moved = new RowWriter();

  /** Each origin is a position in the stored rows, or -1 for a field that starts as NULL. */
  public FieldMover(int[] origins) {
    this.origins = origins.clone();
  }

  /** The result holds until the next call. */
  public Row move(Bytes row) {
    stored.wrap(row);
    moved.start(origins.length);
    for (int i = 0; i < origins.length; i++) {
      if (origins[i] >= 0) {
        moved.copy(i, stored, origins[i]);
      }
    }
    return moved.finish();
  }
}
