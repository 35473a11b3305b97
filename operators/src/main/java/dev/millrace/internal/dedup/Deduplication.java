package dev.millrace.internal.dedup;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.IdleKeys;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.state.ExpiringKeys;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.state.StateTable;
import dev.millrace.internal.state.TimerQueue;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Passes on the first row of each key. A row is its key, its event time in microseconds or NULL,
 * and any further fields.
 */
public final class Deduplication implements Operator {
  private static final int TIME = 1;
  private static final int EXPIRIES_PER_CALL = 256;

  /** How long a key is remembered. */
  public enum Memory {
    /** For ever, or until the TTL. */
    UNBOUNDED,
    /** The event time is part of the key: until the watermark has passed it. */
    UNTIL_TIME_IN_KEY,
    /** Until the watermark has passed the first row's time by the watermark's delay. */
    WITHIN_WATERMARK
  }

  /**
   * A de-duplication as planned.
   *
   * @param ttl for the keys that no watermark frees
   */
  public record Spec(Memory memory, Duration delay, Optional<Duration> ttl) {}

  private final Memory memory;
  private final long delayMicros;
  private final OperatorContext context;
  private final Output output;
  private final StateTable seen;
  private final ExpiringKeys expiring;
  private final IdleKeys idleKeys;
  private final Counter updates;
  private final Counter removals;
  private final Bytes key = new Bytes();
  private final Bytes nothing = new Bytes();
  private long watermarkMicros = NO_WATERMARK;

  public Deduplication(Spec spec, OperatorContext context, Output output) {
    this.memory = spec.memory();
    this.delayMicros = TimeUnit.MICROSECONDS.convert(spec.delay());
    this.context = context;
    this.output = output;
    this.seen = context.state().table("seen");
    this.expiring = context.state().expiringKeys("expiring");
    this.updates = context.counter(Metric.STATE_ROWS_UPDATED);
    this.removals = context.counter(Metric.STATE_ROWS_REMOVED);
    this.idleKeys = new IdleKeys(spec.ttl(), context, this::forget);
  }

  @Override
  public void onRow(int input, Row row) {
    if (!row.isNull(TIME) && row.getLong(TIME) < watermarkMicros) {
      context.dropLate(row.getLong(TIME));
    } else if (remember(row)) {
      updates.increment();
      output.emit(row);
    }
  }

  /** Tells whether the key is new. */
  private boolean remember(Row row) {
    row.getBytes(0, key);
    if (memory == Memory.WITHIN_WATERMARK) {
      return expiring.add(key, plusDelay(row.isNull(TIME) ? watermarkMicros : row.getLong(TIME)));
    }
    if (memory == Memory.UNTIL_TIME_IN_KEY && !row.isNull(TIME)) {
      return expiring.add(key, Math.min(row.getLong(TIME), TimerQueue.NONE - 1));
    }
    int keyGroup = KeyGroups.of(key);
    idleKeys.touch(keyGroup, key);
    if (seen.get(keyGroup, key) != null) {
      return false;
    }
    seen.put(keyGroup, key, nothing);
    return true;
  }

  private long plusDelay(long timeMicros) {
    return Math.min(timeMicros, TimerQueue.NONE - 1 - delayMicros) + delayMicros;
  }

  private void forget(int keyGroup, Bytes expired) {
    seen.remove(keyGroup, expired);
    removals.increment();
  }

  @Override
  public boolean onWatermark(long micros) {
    watermarkMicros = micros;
    int removed = expiring.removeBefore(micros, EXPIRIES_PER_CALL);
    removals.add(removed);
    return removed < EXPIRIES_PER_CALL;
  }

  @Override
  public long nextTimerMicros() {
    return idleKeys.nextTimerMicros();
  }

  @Override
  public void onTimer(long nowMicros) {
    idleKeys.onTimer(nowMicros);
  }
}
