package dev.millrace.internal.aggregate;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.operator.IdleKeys;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.operator.SideOutput;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.KeyGroups;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps aggregates by key, and emits a key's new values whenever a row changes them. Rows in and
 * out are the key, then a field for each part.
 *
 * <p>With many keys, each look-up misses the processor's cache. So rows that are ready are then
 * gathered, and their cells fetched together.
 */
public final class RunningAggregate implements Operator {
  private static final int FEWEST_KEYS_TO_GATHER = 1 << 12;
  private static final int MOST_ROWS = 32;
  private static final int MOST_BYTES = 1 << 16;

  private final Cells cells;
  private final IdleKeys idleKeys;
  private final OperatorContext context;
  private final Output output;
  private final Bytes key = new Bytes();
  private final RowWriter update = new RowWriter();
  private final boolean mayGather;
  private final BytesBuilder heldBytes = new BytesBuilder();
  private final Held[] held = Stream.generate(Held::new).limit(MOST_ROWS).toArray(Held[]::new);
  private final Row heldRow = new Row();
  private final Origin latest = new Origin();
  private int heldCount;

  private static final class Held {
    final Origin origin = new Origin();
    int keyGroup;
    int end;
  }

  public RunningAggregate(
      List<Part> parts, Optional<Duration> ttl, OperatorContext context, Output output) {
    this.cells = new Cells(parts, context);
    this.idleKeys = new IdleKeys(ttl, context, cells::remove);
    this.context = context;
    this.output = output;
    // A dead letter shows a row's record, which the source has only until it reads the next. No row
    // is late here or further on, since no operator with state takes an aggregate's updates.
    this.mayGather = context.sideOutput(SideOutput.DEAD_LETTERS) == null;
  }

  @Override
  public void onRow(int input, Row row) {
    int keyGroup = KeyGroups.of(row.getBytes(0, key));
    if (heldCount == 0 && (!mayGather || cells.size() < FEWEST_KEYS_TO_GATHER)) {
      Row changed = aggregate(keyGroup, row);
      if (changed != null) {
        output.emit(withKey(changed));
      }
      return;
    }
    cells.expect(keyGroup, key);
    Held slot = held[heldCount++];
    slot.origin.copy(context.origin());
    slot.keyGroup = keyGroup;
    slot.end = heldBytes.append(row.bytes()).length();
    if (heldCount == MOST_ROWS || slot.end >= MOST_BYTES) {
      flush();
    }
  }

  @Override
  public boolean holdsRows() {
    return heldCount > 0;
  }

  @Override
  public void flush() {
    int count = heldCount;
    if (count == 0) {
      return;
    }
    heldCount = 0;
    heldBytes.clear();
    cells.prefetch();
    Origin origin = context.origin();
    latest.copy(origin);
    int start = 0;
    for (int i = 0; i < count; i++) {
      Held slot = held[i];
      origin.resume(slot.origin, latest);
      heldRow.wrap(heldBytes.array(), start, slot.end - start).getBytes(0, key);
      Row changed = aggregate(slot.keyGroup, heldRow);
      if (changed != null) {
        output.emit(overwriteParts(heldRow, changed) ? heldRow : withKey(changed));
      }
      start = slot.end;
    }
    origin.copy(latest);
  }

  /** The row's key is in {@link #key}. */
  private @Nullable Row aggregate(int keyGroup, Row row) {
    idleKeys.touch(keyGroup, key);
    try {
      return cells.update(keyGroup, key, row);
    } catch (MillraceException overflow) {
      if (context.deadLetter(overflow)) {
        return null;
      }
      throw overflow;
    }
  }

  private Row withKey(Row parts) {
    return update.start(1).setBytes(0, key).addAll(parts).finish();
  }

  /** A held row is our own copy, so it can become the output if all parts are in their slots. */
  private static boolean overwriteParts(Row row, Row parts) {
    for (int i = 0; i < parts.size(); i++) {
      if (!parts.isFixed(i) || !row.isFixed(1 + i)) {
        return false;
      }
      row.overwrite(1 + i, parts.getLong(i));
    }
    return true;
  }

  @Override
  public long nextTimerMicros() {
    return idleKeys.nextTimerMicros();
  }

  /**
   * Held rows go on waiting, since a fault in a timer names no record. Their keys expire either
   * way: a row counts as seen only when it is aggregated.
   */
  @Override
  public void onTimer(long nowMicros) {
    idleKeys.onTimer(nowMicros);
  }
}
