package dev.millrace.internal.window;

import dev.millrace.internal.aggregate.Cells;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.row.Row;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a key's panes, and above them summaries of aligned runs of 4, 16, 64... panes. A
 * window is put together from a number of cells that is logarithmic in its panes. Neighbours on a
 * level are stored together, in packs.
 */
final class PaneTree {
  private static final int BITS_PER_LEVEL = 2;
  private static final int CELLS_PER_PACK = 8;

  private final Cells cells;
  private final int topLevel;
  private final BytesBuilder name = new BytesBuilder();

  private final Bytes key = new Bytes();
  private int keyGroup;

  PaneTree(Cells cells, long panesPerWindow) {
    this.cells = cells;
    int level = 0;
    // A summary of half a window or more is read too seldom to repay its upkeep.
    while (2 * span(level + 1) < panesPerWindow) {
      level++;
    }
    this.topLevel = level;
  }

  /** Sets the key that the other methods work on; its bytes must stay as they are meanwhile. */
  void select(int newKeyGroup, Bytes newKey) {
    keyGroup = newKeyGroup;
    key.wrap(newKey);
  }

  /** Tells whether the pane is new. */
  boolean add(long pane, Row row) {
    return cells.add(keyGroup, cell(0, pane), row);
  }

  boolean contains(long pane) {
    return cells.contains(keyGroup, cell(0, pane));
  }

  /** Adds a pane to those of its summaries that begin at {@code firstNeeded} or later. */
  void summarize(long pane, long firstNeeded) {
    if (topLevel > 0) {
      Row rows = result(pane, pane + 1);
      if (rows != null) {
        summarize(pane, firstNeeded, rows);
      }
    }
  }

  /** The same for one more row of a pane whose turn to be summarized has passed. */
  void summarize(long pane, long firstNeeded, Row row) {
    for (int level = 1; level <= topLevel && runStart(level, pane) >= firstNeeded; level++) {
      cells.add(keyGroup, cell(level, runStart(level, pane)), row);
    }
  }

  /** The result of summarized panes, without the pane {@code end}; null if they have no row. */
  @Nullable Row result(long first, long end) {
    cells.startGathering();
    long pane = first;
    while (pane < end) {
      int level = highestLevelFrom(pane);
      while (pane + span(level) > end) {
        level--;
      }
      cells.gather(keyGroup, cell(level, pane));
      pane += span(level);
    }
    return cells.gathered();
  }

  /** Removes the pane, and the summaries that begin with it. */
  void remove(long pane) {
    for (int level = highestLevelFrom(pane); level >= 0; level--) {
      cells.remove(keyGroup, cell(level, pane));
    }
  }

  private int highestLevelFrom(long pane) {
    return Math.min(topLevel, Long.numberOfTrailingZeros(pane) / BITS_PER_LEVEL);
  }

  private Bytes cell(int level, long firstPane) {
    long packStart = firstPane & -(CELLS_PER_PACK * span(level));
    byte place = (byte) ((firstPane - packStart) >> (level * BITS_PER_LEVEL));
    return name.clear().append(key).putLong(packStart).append((byte) level).append(place).view();
  }

  private static long span(int level) {
    return 1L << (level * BITS_PER_LEVEL);
  }

  private static long runStart(int level, long pane) {
    return pane & -span(level);
  }
}
