package dev.millrace.internal.runtime.time;

import dev.millrace.internal.operator.Operator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The watermark of one event-time column in one source task, kept per split. A split is idle once
 * it is read to its end and has been silent for the timeout.
 */
public final class SplitWatermarks {
  private static final class Progress {
    long maxEventMicros = Operator.NO_WATERMARK;
    long heardNanos;
    boolean caughtUp;
  }

  private final List<Progress> splits = new ArrayList<>();
  private final WatermarkMerger merger;
  private final long delayMicros;
  private final long idleNanos;
  private long nextCheckNanos;
  private boolean idleWithoutSplits;

  /** All {@code nowNanos} given to this object count from 0 at its creation. */
  public SplitWatermarks(Duration delay, Duration idleTimeout) {
    this.delayMicros = TimeUnit.MICROSECONDS.convert(delay);
    this.idleNanos = FlowClock.toNanos(idleTimeout);
    this.merger = new WatermarkMerger(idleTimeout);
    this.nextCheckNanos = idleNanos;
  }

  /**
   * Adds a split, numbered from 0. Its restored time counts only from the next {@link #onTime},
   * when the splits that come with it are known too.
   */
  public void add(long restoredEventMicros, long nowNanos) {
    Progress split = new Progress();
    split.heardNanos = nowNanos;
    split.maxEventMicros = restoredEventMicros;
    nextCheckNanos = nowNanos;
    splits.add(split);
    merger.add(nowNanos);
    idleWithoutSplits = false;
  }

  public void onEvent(int index, long eventMicros, long nowNanos) {
    Progress split = splits.get(index);
    split.heardNanos = nowNanos;
    nextCheckNanos = Math.min(nextCheckNanos, nowNanos + idleNanos);
    merger.setIdle(index, false, nowNanos);
    split.maxEventMicros = Math.max(split.maxEventMicros, eventMicros);
    raise(index, split);
  }

  /** Acts as if each split had given the event time that makes this watermark. */
  public void raiseTo(long watermarkMicros) {
    idleWithoutSplits = splits.isEmpty();
    for (int index = 0; index < splits.size(); index++) {
      Progress split = splits.get(index);
      split.maxEventMicros =
          Math.max(
              split.maxEventMicros,
              Math.min(watermarkMicros, Operator.END_OF_TIME - 1 - delayMicros) + delayMicros);
      raise(index, split);
    }
  }

  private void raise(int index, Progress split) {
    merger.raise(index, Math.max(split.maxEventMicros, Long.MIN_VALUE + delayMicros) - delayMicros);
  }

  public void setCaughtUp(int index, boolean caughtUp, long nowNanos) {
    Progress split = splits.get(index);
    split.caughtUp = caughtUp;
    if (caughtUp) {
      nextCheckNanos = Math.min(nextCheckNanos, split.heardNanos + idleNanos);
    } else {
      merger.setIdle(index, false, nowNanos);
    }
  }

  public void finish(int index) {
    merger.end(index);
  }

  /** Lets go of the splits that have fallen idle. */
  public void onTime(long nowNanos) {
    merger.onTime(nowNanos);
    if (nowNanos < nextCheckNanos) {
      return;
    }
    nextCheckNanos = WatermarkMerger.NEVER;
    idleWithoutSplits = splits.isEmpty();
    for (int index = 0; index < splits.size(); index++) {
      Progress split = splits.get(index);
      raise(index, split);
      long idleAtNanos = split.heardNanos + idleNanos;
      if (split.caughtUp && nowNanos >= idleAtNanos) {
        merger.setIdle(index, true, nowNanos);
      } else if (split.caughtUp) {
        nextCheckNanos = Math.min(nextCheckNanos, idleAtNanos);
      }
    }
  }

  /** When {@link #onTime} next has something to do, or {@link WatermarkMerger#NEVER}. */
  public long nextDueNanos() {
    return Math.min(nextCheckNanos, merger.graceEndNanos());
  }

  public long watermarkMicros() {
    return merger.watermarkMicros();
  }

  public boolean isIdle() {
    return merger.isIdle() || idleWithoutSplits;
  }

  public long maxEventMicros(int index) {
    return splits.get(index).maxEventMicros;
  }
}
