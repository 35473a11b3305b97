package dev.millrace.internal.rolling;

import static java.util.Objects.requireNonNull;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.aggregate.Part;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.checkpoint.StateRewriter;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.row.FieldMover;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.StateTable;
import dev.millrace.internal.state.TimerQueue;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one frame stores: the rows that it may still need and, if it is unbounded, the merged parts
 * of all earlier ones. Rows are freed a leaf at a time.
 */
final class FrameState {
  private static final String ROWS = " rows";
  private static final String EARLIER = " earlier";
  private static final String EXPIRIES = " expiries";
  private final Frame frame;
  private final int partCount;
  private final RowTree rows;
  private final StateTable earlier;
  private final TimerQueue expiries;
  private final Counter removals;
  private final Merger merger;
  private final Row stored = new Row();

  FrameState(Frame frame, List<Part> parts, TieOrder ties, OperatorContext context) {
    this.frame = frame;
    this.partCount = parts.size();
    this.rows = new RowTree(context.state().table(frame + ROWS), parts, ties);
    this.earlier = context.state().table(frame + EARLIER);
    this.expiries = context.state().timers(frame + EXPIRIES);
    this.removals = context.counter(Metric.STATE_ROWS_REMOVED);
    this.merger = new Merger(parts);
  }

  /** A frame that has lost its last aggregate is dropped. */
  static Map<String, StateRewriter.Rewrite> rewrites(String frame, int[] origins) {
    if (origins.length == 0) {
      return Stream.of(ROWS, EARLIER, EXPIRIES)
          .collect(Collectors.toMap(table -> frame + table, table -> StateRewriter.Rewrite.DROP));
    }
    FieldMover mover = new FieldMover(origins);
    return Map.of(
        frame + ROWS,
        TreeNode.rewrite(mover, true),
        frame + EARLIER,
        (key, parts, into) -> into.accept(key, mover.move(parts).bytes()));
  }

  void add(int keyGroup, Bytes key, long time, Bytes tie, Row parts, boolean watermarked) {
    if (rows.of(keyGroup, key).add(time, tie, parts) && watermarked) {
      expiries.register(keyGroup, dueAfter(time), key);
    }
  }

  /** Appends the parts of the frame of a row that is not stored yet. */
  void answerNew(int keyGroup, Bytes key, long time, Bytes tie, Row parts, RowWriter into) {
    long rank = rows.of(keyGroup, key).rankAfter(time, tie);
    merge(keyGroup, key, time, rank, rank);
    finish(parts, into);
  }

  /**
   * The same for a stored row, which is the first of the last {@code peers} of its time and tie.
   */
  void answerStored(int keyGroup, Bytes key, long time, Bytes tie, long peers, RowWriter into) {
    long end = rows.of(keyGroup, key).rankAfter(time, tie);
    merge(keyGroup, key, time, end - peers, end);
    finish(null, into);
  }

  /** The same for a row that has no place among the others. */
  void answerAlone(Row parts, RowWriter into) {
    merger.clear();
    finish(parts, into);
  }

  private void merge(int keyGroup, Bytes key, long time, long rank, long peersEnd) {
    startWithEarlier(keyGroup, key);
    if (frame.byRows()) {
      long from = frame.isUnbounded() ? 0 : Math.max(0, rank - frame.start());
      long to = Math.max(0, Math.min(peersEnd, rank - frame.end() + 1));
      rows.merge(Long.MIN_VALUE, Long.MAX_VALUE, from, to, merger);
    } else if (time >= Long.MIN_VALUE + frame.end()) {
      boolean fromFirst = frame.isUnbounded() || time < Long.MIN_VALUE + frame.start();
      rows.merge(
          fromFirst ? Long.MIN_VALUE : time - frame.start(),
          time - frame.end(),
          0,
          peersEnd,
          merger);
    }
  }

  private void startWithEarlier(int keyGroup, Bytes key) {
    merger.clear();
    Bytes before = frame.isUnbounded() ? earlier.get(keyGroup, key) : null;
    if (before != null) {
      merger.add(stored.wrap(before));
    }
  }

  private void finish(@Nullable Row unstored, RowWriter into) {
    if (unstored != null && frame.end() == 0) {
      merger.add(unstored);
    }
    Row merged = merger.result();
    if (merged != null) {
      into.addAll(merged);
      return;
    }
    for (int i = 0; i < partCount; i++) {
      into.add();
    }
  }

  /** Frees one leaf at most; false if nothing is due. No row to come is before the watermark. */
  boolean expireNext(long watermark) {
    if (expiries.nextTime() == TimerQueue.NONE || expiries.nextTime() > watermark) {
      return false;
    }
    int keyGroup = expiries.nextKeyGroup();
    Bytes key = expiries.poll();
    int count = rows.of(keyGroup, key).firstLeaf().size();
    long due = due(count);
    if (due <= watermark) {
      if (frame.isUnbounded() && !keepMerged(keyGroup, key, count)) {
        return true;
      }
      rows.removeFirst(count);
      removals.add(count);
      due = due(rows.firstLeaf().size());
    }
    if (due != TimerQueue.NONE) {
      expiries.register(keyGroup, due, key);
    }
    return true;
  }

  /** The watermark from which the first rows are not needed; none until enough rows follow them. */
  private long due(int count) {
    if (count == 0 || (frame.byRows() && frame.reach() > Long.MAX_VALUE - count)) {
      return TimerQueue.NONE;
    }
    return dueAfter(rows.timeAt(count - 1 + (frame.byRows() ? frame.reach() : 0), TimerQueue.NONE));
  }

  private long dueAfter(long time) {
    long reach = frame.byRows() ? 0 : frame.reach();
    return time >= TimerQueue.NONE - reach ? TimerQueue.NONE : time + reach + 1;
  }

  private boolean keepMerged(int keyGroup, Bytes key, int count) {
    try {
      startWithEarlier(keyGroup, key);
      rows.merge(Long.MIN_VALUE, Long.MAX_VALUE, 0, count, merger);
    } catch (MillraceException overflow) {
      return false; // The rows stay, so that each answer that needs them reports the fault.
    }
    earlier.put(keyGroup, key, requireNonNull(merger.result()).bytes());
    return true;
  }

  void remove(int keyGroup, Bytes key) {
    removals.add(rows.of(keyGroup, key).clear());
    earlier.remove(keyGroup, key);
  }
}
