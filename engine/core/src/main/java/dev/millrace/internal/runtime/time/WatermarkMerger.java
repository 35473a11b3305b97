package dev.millrace.internal.runtime.time;

import dev.millrace.internal.operator.Operator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Merges the watermarks of splits or of rings. The least of the active inputs rules; with none
 * active, the greatest does. The result never goes back.
 *
 * <p>When an input ends a silence of all, the idle ones count again for a grace period: a burst
 * seldom reaches every input at the same moment, and the first must not make the others late.
 */
public final class WatermarkMerger {
  /** What {@link #graceEndNanos} gives outside a grace period. */
  public static final long NEVER = Long.MAX_VALUE;

  private enum Status {
    ACTIVE,
    IDLE,
    ENDED
  }

  private static final class Input {
    long watermarkMicros = Operator.NO_WATERMARK;
    Status status = Status.ACTIVE;
  }

  private final List<Input> inputs = new ArrayList<>();
  private final long graceNanos;
  private long graceEndNanos = NEVER;
  private long mergedMicros = Operator.NO_WATERMARK;
  private boolean idle;
  private int endedCount;

  public WatermarkMerger(Duration grace) {
    this.graceNanos = FlowClock.toNanos(grace);
  }

  /** Adds an active input with no watermark yet. Inputs are numbered from 0. */
  public void add(long nowNanos) {
    inputs.add(new Input());
    wake(nowNanos);
  }

  public void raise(int input, long watermarkMicros) {
    Input raised = inputs.get(input);
    long before = raised.watermarkMicros;
    if (watermarkMicros > before) {
      raised.watermarkMicros = watermarkMicros;
      if (before <= mergedMicros || idle) { // Otherwise another input is the least.
        merge();
      }
    }
  }

  public void setIdle(int input, boolean nowIdle, long nowNanos) {
    Input changed = inputs.get(input);
    if (changed.status == (nowIdle ? Status.ACTIVE : Status.IDLE)) {
      changed.status = nowIdle ? Status.IDLE : Status.ACTIVE;
      if (!nowIdle) {
        wake(nowNanos);
      }
      merge();
    }
  }

  /** The input holds nothing back from now on. */
  public void end(int input) {
    Input ended = inputs.get(input);
    if (ended.status != Status.ENDED) {
      ended.status = Status.ENDED;
      endedCount++;
      merge();
    }
  }

  /** Ends the grace period if its time has come. */
  public void onTime(long nowNanos) {
    if (nowNanos >= graceEndNanos) {
      graceEndNanos = NEVER;
      merge();
    }
  }

  public long graceEndNanos() {
    return graceEndNanos;
  }

  public long watermarkMicros() {
    return mergedMicros;
  }

  /** Whether no input is active. */
  public boolean isIdle() {
    return idle;
  }

  public boolean allEnded() {
    return endedCount == inputs.size();
  }

  private void wake(long nowNanos) {
    if (idle) {
      idle = false;
      graceEndNanos = nowNanos + graceNanos;
    }
  }

  private void merge() {
    long least = Long.MAX_VALUE;
    long greatest = Operator.NO_WATERMARK;
    boolean anyActive = false;
    for (int i = 0; i < inputs.size(); i++) {
      Input input = inputs.get(i);
      anyActive |= input.status == Status.ACTIVE;
      greatest = Math.max(greatest, input.watermarkMicros);
      if (input.status == Status.ACTIVE
          || (input.status == Status.IDLE && graceEndNanos != NEVER)) {
        least = Math.min(least, input.watermarkMicros);
      }
    }
    idle = !anyActive;
    if (idle) {
      graceEndNanos = NEVER;
    }
    mergedMicros = Math.max(mergedMicros, idle ? greatest : least);
  }
}
