package dev.millrace.internal.window;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.aggregate.Cells;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.operator.IdleKeys;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.state.TimerQueue;
import org.jspecify.annotations.Nullable;

/** Keeps a cell for each key and window; see {@link WindowSpec} for its rows. */
final class WindowAggregate implements Operator {
  private final WindowSpec spec;
  private final WindowGrid grid;
  private final Cells cells;
  private final TimerQueue closings;
  private final IdleKeys idleCells;
  private final OperatorContext context;
  private final Output output;
  private final Bytes key = new Bytes();
  private final BytesBuilder cellName = new BytesBuilder();
  private final RowWriter result = new RowWriter();
  private long firstOpen = Long.MIN_VALUE;

  WindowAggregate(WindowSpec spec, OperatorContext context, Output output) {
    this.spec = spec;
    this.grid = spec.grid();
    this.cells = new Cells(spec.parts(), context);
    this.closings = context.state().timers("closings");
    this.idleCells = new IdleKeys(spec.ttl(), context, cells::remove);
    this.context = context;
    this.output = output;
  }

  @Override
  public void onRow(int input, Row row) {
    long timeMicros = row.getLong(WindowSpec.TIME);
    long last = grid.last(timeMicros);
    if (last < firstOpen) {
      context.dropLate(timeMicros);
      return;
    }
    int keyGroup = KeyGroups.of(row.getBytes(WindowSpec.KEY, key));
    long first = grid.overlaps() ? Math.max(firstOpen, grid.first(timeMicros)) : last;
    boolean reported = false;
    for (long window = first; window <= last; window++) {
      Row changed;
      try {
        changed = add(keyGroup, window, row);
      } catch (MillraceException overflow) {
        reported = reported || context.deadLetter(overflow);
        if (reported) {
          continue;
        }
        throw overflow;
      }
      if (changed != null) {
        emit(grid.start(window), changed);
      }
    }
  }

  /** Gives the window's result, if that is to be written now. */
  private @Nullable Row add(int keyGroup, long window, Row row) {
    Bytes cell = cellName.clear().append(key).putLong(window).view();
    if (spec.appends()) {
      if (cells.add(keyGroup, cell, row)) {
        closings.register(keyGroup, grid.end(window), cell);
      }
      return null;
    }
    idleCells.touch(keyGroup, cell);
    Row changed = cells.update(keyGroup, cell, row);
    if (cells.wasNew() && spec.followsWatermark()) {
      closings.register(keyGroup, grid.end(window), cell);
    }
    return changed;
  }

  @Override
  public boolean onWatermark(long watermarkMicros) {
    if (!spec.closesAt(watermarkMicros)) {
      return true;
    }
    firstOpen = grid.first(watermarkMicros);
    for (int i = 0; i < WindowSpec.CLOSINGS_PER_CALL; i++) {
      long endMicros = closings.nextTime();
      if (endMicros == TimerQueue.NONE || endMicros > watermarkMicros) {
        return true;
      }
      int keyGroup = closings.nextKeyGroup();
      Bytes cell = closings.poll();
      Row closed = spec.appends() ? cells.result(keyGroup, cell) : null;
      if (closed != null) {
        key.slice(cell, 0, cell.length() - Long.BYTES);
        emit(endMicros - grid.size(), closed);
      }
      cells.remove(keyGroup, cell);
    }
    return false;
  }

  private void emit(long startMicros, Row parts) {
    output.emit(
        result
            .start(2)
            .setBytes(WindowSpec.KEY, key)
            .setLong(WindowSpec.TIME, startMicros)
            .addAll(parts)
            .finish());
  }

  @Override
  public long nextTimerMicros() {
    return idleCells.nextTimerMicros();
  }

  @Override
  public void onTimer(long nowMicros) {
    idleCells.onTimer(nowMicros);
  }
}
