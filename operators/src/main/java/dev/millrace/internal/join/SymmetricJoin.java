package dev.millrace.internal.join;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.checkpoint.StateRewriter;
import dev.millrace.internal.expr.RowFunction;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.state.KeyedState;
import dev.millrace.internal.state.TimerQueue;
import dev.millrace.internal.stateless.Compute;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Joins two streams. Each row is matched at once with the waiting rows of the other side, and then
 * waits until the watermark says that no match can come; if it had none, it is then a miss.
 *
 * <p>An input row is its key, whether it can match at all, its time, and its columns as a struct.
 * An output row is the left struct and the right one, either of which may be NULL.
 */
public final class SymmetricJoin implements Operator {
  private static final int CAN_MATCH = 1;
  private static final int TIME = 2;
  private static final int COLUMNS = 3;
  private static final int EXPIRIES_PER_CALL = 256;

  /**
   * A join as planned.
   *
   * @param condition filters pairs, in the shape of the output
   * @param ttl how long rows wait, by the wall clock, on a side that the watermark never frees
   */
  public record Spec(JoinType type, TimeBounds bounds, Compute condition, Optional<Duration> ttl) {}

  private final JoinType type;
  private final TimeBounds bounds;
  private final long ttlMicros;
  private final RowFunction condition;
  private final OperatorContext context;
  private final Output output;
  private final WaitingRows[] waiting;
  private final TimerQueue[] expiries;
  private final Counter updates;
  private final Counter removals;
  private final Bytes key = new Bytes();
  private final Row columns = new Row();
  private final RowWriter pair = new RowWriter();
  private long watermarkMicros = NO_WATERMARK;

  public SymmetricJoin(Spec spec, OperatorContext context, Output output) {
    this.type = spec.type();
    this.bounds = spec.bounds();
    this.ttlMicros = spec.ttl().map(TimeUnit.MICROSECONDS::convert).orElse(0L);
    this.condition = spec.condition().newFunction(context);
    this.context = context;
    this.output = output;
    // As wide as a search, which therefore reads two buckets at most.
    long bucketMicros =
        bounds.freesBoth() ? Math.max(1, bounds.mostMicros() - bounds.leastMicros()) : 0;
    KeyedState state = context.state();
    this.waiting =
        new WaitingRows[] {
          new WaitingRows(state, "left", bucketMicros),
          new WaitingRows(state, "right", bucketMicros)
        };
    this.expiries =
        new TimerQueue[] {state.timers("left expiries"), state.timers("right expiries")};
    this.updates = context.counter(Metric.STATE_ROWS_UPDATED);
    this.removals = context.counter(Metric.STATE_ROWS_REMOVED);
  }

  /** The groups of its fields are {@code left} and {@code right}. */
  public static StateRewriter rewriter() {
    return WaitingRows::rewrites;
  }

  @Override
  public void onRow(int side, Row row) {
    row.getRow(COLUMNS, columns);
    long timeMicros = TimeBounds.clamp(row.getLong(TIME));
    // The watermark has freed the other side's rows on the promise that no such row would come.
    if (!row.isNull(TIME) && bounds.frees(1 - side) && timeMicros < watermarkMicros) {
      context.dropLate(timeMicros);
      return;
    }
    if (!row.getBoolean(CAN_MATCH)) {
      miss(side, columns);
      return;
    }
    int keyGroup = KeyGroups.of(row.getBytes(0, key));
    WaitingRows others = waiting[1 - side];
    others.search(
        keyGroup,
        key,
        bounds.frees(1 - side) ? timeMicros - bounds.reach(1 - side) : Long.MIN_VALUE,
        bounds.frees(side) ? timeMicros + bounds.reach(side) : Long.MAX_VALUE);
    boolean matched = false;
    while (others.next()) {
      Row both = pair(side, columns, others.row());
      try {
        if (condition.apply(both) == null) {
          continue;
        }
      } catch (MillraceException fault) {
        if (context.deadLetter(fault)) {
          return;
        }
        throw fault;
      }
      matched = true;
      match(side, both, others);
      if (side == 0 && !type.hasRightColumns()) {
        return; // One match settles a left row of a semi or an anti join.
      }
    }
    keep(side, keyGroup, timeMicros, matched);
  }

  private void match(int side, Row both, WaitingRows others) {
    boolean firstOfOther = !others.isMatched();
    if (firstOfOther && (type.keepsMisses(1 - side) || (side == 1 && type == JoinType.LEFT_SEMI))) {
      others.markMatched();
    }
    if (type.hasRightColumns() || (type == JoinType.LEFT_SEMI && firstOfOther)) {
      output.emit(both);
    }
  }

  private void keep(int side, int keyGroup, long timeMicros, boolean matched) {
    // The right rows of a semi join stay unmarked, so that each new left row is their first.
    Bytes address =
        waiting[side].add(keyGroup, key, timeMicros, columns, matched && type.keepsMisses(side));
    updates.increment();
    if (bounds.frees(side)) {
      expiries[side].register(keyGroup, timeMicros + bounds.reach(side) + 1, address);
    } else if (ttlMicros > 0) {
      expiries[side].register(keyGroup, context.nowMicros() + ttlMicros, address);
    }
  }

  @Override
  public boolean onWatermark(long micros) {
    watermarkMicros = micros;
    boolean leftDone = !bounds.frees(0) || expire(0, micros);
    boolean rightDone = !bounds.frees(1) || expire(1, micros);
    return leftDone && rightDone;
  }

  /** Rows that still wait will be written with their own times. */
  @Override
  public long outputWatermark(long micros) {
    return bounds.freesBoth()
        ? TimeBounds.clamp(micros) - Math.max(0, Math.max(bounds.reach(0), bounds.reach(1)))
        : NO_WATERMARK;
  }

  @Override
  public long nextTimerMicros() {
    return Math.min(nextTtlExpiry(0), nextTtlExpiry(1));
  }

  private long nextTtlExpiry(int side) {
    return bounds.frees(side) ? NO_TIMER : expiries[side].nextTime();
  }

  @Override
  public void onTimer(long nowMicros) {
    for (int side = 0; side < 2; side++) {
      if (!bounds.frees(side)) {
        expire(side, nowMicros);
      }
    }
  }

  /** Tells whether all that is due is done. */
  private boolean expire(int side, long untilMicros) {
    TimerQueue due = expiries[side];
    for (int i = 0; i < EXPIRIES_PER_CALL; i++) {
      if (due.nextTime() == TimerQueue.NONE || due.nextTime() > untilMicros) {
        return true;
      }
      int keyGroup = due.nextKeyGroup();
      if (waiting[side].remove(keyGroup, due.poll())) {
        removals.increment();
        if (!waiting[side].isMatched()) {
          miss(side, waiting[side].row());
        }
      }
    }
    return false;
  }

  private void miss(int side, Row row) {
    if (type.keepsMisses(side)) {
      output.emit(pair.start(2).setRow(side, row).finish());
    }
  }

  private Row pair(int side, Row own, Row other) {
    return pair.start(2).setRow(side, own).setRow(1 - side, other).finish();
  }
}
