package dev.millrace.internal.custom;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.TimerQueue;
import org.jspecify.annotations.Nullable;

/**
 * A reusable copy of one stored entry. The members of a list or a map form a ring through their
 * head, so that each is read, added and removed without the others.
 */
final class Entry {
  /** The member under which a head or a lone value is stored. */
  static final Bytes HEAD = new Bytes();

  static final long NEVER = TimerQueue.NONE;

  int type;
  long expiryMicros;

  /** When the entry's timer is due. It is moved when it fires, and not with every update. */
  long timerMicros;

  /** Grows along the ring; the head has the greatest so far, and a lone value 0. */
  long sequence;

  final BytesBuilder value = new BytesBuilder();
  final BytesBuilder previous = new BytesBuilder();
  final BytesBuilder next = new BytesBuilder();

  private final Row row = new Row();
  private final Bytes field = new Bytes();
  private final RowWriter writer = new RowWriter();

  void reset(int newType) {
    type = newType;
    expiryMicros = NEVER;
    timerMicros = NEVER;
    sequence = 0;
    value.clear();
    previous.clear();
    next.clear();
  }

  /** Returns false if nothing is stored. */
  boolean read(@Nullable Bytes stored) {
    if (stored == null) {
      return false;
    }
    row.wrap(stored);
    type = row.getInt(0);
    expiryMicros = row.getLong(1);
    timerMicros = row.getLong(2);
    sequence = row.getLong(3);
    value.clear().append(row.getBytes(4, field));
    previous.clear().append(row.getBytes(5, field));
    next.clear().append(row.getBytes(6, field));
    return true;
  }

  Bytes encode() {
    return writer
        .start(7)
        .setInt(0, type)
        .setLong(1, expiryMicros)
        .setLong(2, timerMicros)
        .setLong(3, sequence)
        .setBytes(4, value.view())
        .setBytes(5, previous.view())
        .setBytes(6, next.view())
        .finish()
        .bytes();
  }
}
