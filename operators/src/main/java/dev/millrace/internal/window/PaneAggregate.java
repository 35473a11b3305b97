package dev.millrace.internal.window;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.aggregate.Cells;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.state.TimerQueue;

/**
 * Writes sliding windows once, when they close; see {@link WindowSpec} for its rows. A row changes
 * only its pane. A pane is summarized when the first of its windows closes, and removed with the
 * last.
 *
 * <p>A window that had rows sets a timer for the next. A new pane sets one for its first open
 * window, unless it follows another pane, whose timers lead there.
 */
final class PaneAggregate implements Operator {
  private final WindowSpec spec;
  private final WindowGrid grid;
  private final Panes panes;
  private final PaneTree tree;
  private final TimerQueue closings;
  private final OperatorContext context;
  private final Output output;
  private final Bytes key = new Bytes();
  private final RowWriter result = new RowWriter();
  private long firstOpen = Long.MIN_VALUE;

  /** The panes before this one are in a window that has closed. */
  private long firstUnsummarized = Long.MIN_VALUE;

  PaneAggregate(WindowSpec spec, OperatorContext context, Output output) {
    this.spec = spec;
    this.grid = spec.grid();
    this.panes = new Panes(grid);
    this.tree = new PaneTree(Cells.packed(spec.parts(), context), panes.perWindow());
    this.closings = context.state().timers("closings");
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
    tree.select(keyGroup, key);
    long pane = panes.of(timeMicros, last);
    try {
      if (tree.add(pane, row) && !tree.contains(pane - 1)) {
        closings.register(keyGroup, grid.end(Math.max(firstOpen, grid.first(timeMicros))), key);
      }
    } catch (MillraceException overflow) {
      if (context.deadLetter(overflow)) {
        return;
      }
      throw overflow;
    }
    if (pane < firstUnsummarized) {
      tree.summarize(pane, panes.first(firstOpen), row);
    }
  }

  @Override
  public boolean onWatermark(long watermarkMicros) {
    if (!spec.closesAt(watermarkMicros)) {
      return true;
    }
    firstOpen = grid.first(watermarkMicros);
    firstUnsummarized = panes.end(firstOpen - 1);
    for (int i = 0; i < WindowSpec.CLOSINGS_PER_CALL; i++) {
      long endMicros = closings.nextTime();
      if (endMicros == TimerQueue.NONE || endMicros > watermarkMicros) {
        return true;
      }
      int keyGroup = closings.nextKeyGroup();
      close(keyGroup, closings.poll(), grid.last(endMicros - grid.size()));
    }
    return false;
  }

  private void close(int keyGroup, Bytes owner, long window) {
    tree.select(keyGroup, owner);
    long first = panes.first(window);
    long end = panes.end(window);
    for (long pane = panes.end(window - 1); pane < end; pane++) {
      tree.summarize(pane, first);
    }
    Row parts = tree.result(first, end);
    if (parts == null) {
      return;
    }
    output.emit(
        result
            .start(2)
            .setBytes(WindowSpec.KEY, owner)
            .setLong(WindowSpec.TIME, grid.start(window))
            .addAll(parts)
            .finish());
    for (long pane = first; pane < panes.first(window + 1); pane++) {
      tree.remove(pane);
    }
    closings.register(keyGroup, grid.end(window + 1), owner);
  }
}
