package dev.millrace.internal.join;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.checkpoint.StateRewriter;
import dev.millrace.internal.row.FieldMover;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.state.KeyedState;
import dev.millrace.internal.state.StateTable;
import java.util.Map;

/**
 * The rows of one side of a join that may still be matched. A key's rows lie in buckets of time, so
 * a search reads only those near the time that it wants. Each row is an entry of its own:
 *
 * <pre>
 *   buckets: key, bucket number         -> first index, next index
 *   rows:    key, bucket number, index  -> matched, time, row
 * </pre>
 */
final class WaitingRows {
  private static final String ROWS = " rows";
  private static final int TIME_AT = 1;
  private static final int ROW_AT = TIME_AT + Long.BYTES;

  private final StateTable buckets;
  private final StateTable rows;
  private final long bucketMicros;
  private final BytesBuilder bucket = new BytesBuilder();
  private final BytesBuilder address = new BytesBuilder();
  private final BytesBuilder indexes = new BytesBuilder();
  private final BytesBuilder entry = new BytesBuilder();
  private final Row row = new Row();
  private int keyGroup;
  private long index;
  private long endIndex;
  private long lastBucket;
  private long fromMicros;
  private long toMicros;

  /** A bucket width of 0 keeps each key's rows in one bucket. */
  WaitingRows(KeyedState state, String side, long bucketMicros) {
    this.buckets = state.table(side + " buckets");
    this.rows = state.table(side + ROWS);
    this.bucketMicros = bucketMicros;
  }

  static Map<String, StateRewriter.Rewrite> rewrites(String side, int[] origins) {
    FieldMover mover = new FieldMover(origins);
    BytesBuilder moved = new BytesBuilder();
    Bytes columns = new Bytes();
    return Map.of(
        side + ROWS,
        (at, stored, into) -> {
          moved.clear().append(stored.array(), stored.offset(), ROW_AT);
          moved.append(mover.move(columns.slice(stored, ROW_AT, stored.length() - ROW_AT)).bytes());
          into.accept(at, moved.view());
        });
  }

  /** Stores a row, and gives the address that removes it, valid until the next call. */
  Bytes add(int group, Bytes key, long timeMicros, Row added, boolean matched) {
    keyGroup = group;
    bucket.clear().append(key).putLong(bucketOf(timeMicros));
    readBucket();
    writeBucket(index, endIndex + 1);
    entry.clear().append((byte) (matched ? 1 : 0)).putLong(timeMicros).append(added.bytes());
    rows.put(keyGroup, addressOf(endIndex), entry.view());
    return address.view();
  }

  /** Begins a search for the key's rows between two times, both included. */
  void search(int group, Bytes key, long from, long to) {
    keyGroup = group;
    fromMicros = from;
    toMicros = to;
    lastBucket = bucketOf(to);
    bucket.clear().append(key).putLong(bucketOf(from));
    readBucket();
  }

  /** Makes the search's next row the current one. */
  boolean next() {
    while (true) {
      while (index < endIndex) {
        if (load(addressOf(index++))) {
          long timeMicros = LittleEndian.getLong(entry.array(), TIME_AT);
          if (fromMicros <= timeMicros && timeMicros <= toMicros) {
            return true;
          }
        }
      }
      int numberAt = bucket.length() - Long.BYTES;
      long number = LittleEndian.getLong(bucket.array(), numberAt);
      if (number >= lastBucket) {
        return false;
      }
      LittleEndian.putLong(bucket.array(), numberAt, number + 1);
      readBucket();
    }
  }

  /** The current row, valid until this side is next used. */
  Row row() {
    return row.wrap(entry.array(), ROW_AT, entry.length() - ROW_AT);
  }

  boolean isMatched() {
    return entry.array()[0] != 0;
  }

  void markMatched() {
    entry.array()[0] = 1;
    rows.put(keyGroup, address.view(), entry.view());
  }

  /** Removes a row and makes it the current one; false if it is gone already. */
  boolean remove(int group, Bytes removed) {
    keyGroup = group;
    if (!load(removed)) {
      return false;
    }
    rows.remove(keyGroup, removed);
    bucket.clear().append(removed.array(), removed.offset(), removed.length() - Long.BYTES);
    readBucket();
    long first = index;
    while (first < endIndex && rows.get(keyGroup, addressOf(first)) == null) {
      first++;
    }
    if (first == endIndex) {
      buckets.remove(keyGroup, bucket.view());
    } else if (first != index) {
      writeBucket(first, endIndex);
    }
    return true;
  }

  private boolean load(Bytes at) {
    Bytes stored = rows.get(keyGroup, at);
    if (stored != null) {
      entry.clear().append(stored);
    }
    return stored != null;
  }

  private long bucketOf(long timeMicros) {
    return bucketMicros == 0 ? 0 : Math.floorDiv(timeMicros, bucketMicros);
  }

  private Bytes addressOf(long at) {
    return address.clear().append(bucket.view()).putLong(at).view();
  }

  private void readBucket() {
    Bytes stored = buckets.get(keyGroup, bucket.view());
    index = stored == null ? 0 : LittleEndian.getLong(stored.array(), stored.offset());
    endIndex =
        stored == null ? 0 : LittleEndian.getLong(stored.array(), stored.offset() + Long.BYTES);
  }

  private void writeBucket(long first, long end) {
    buckets.put(keyGroup, bucket.view(), indexes.clear().putLong(first).putLong(end).view());
  }
}
