package dev.millrace;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.api.TimeLengths;
import dev.millrace.streaming.GroupState;
import dev.millrace.streaming.TimeMode;
import dev.millrace.streaming.TimerValues;
import dev.millrace.streaming.ValueState;
import java.util.NoSuchElementException;
import java.util.OptionalLong;

/** The {@link GroupState} of one call. */
final class CurrentGroup<S> implements GroupState<S> {
  private final ValueState<S> value;
  private final TimeMode timeMode;
  private final TimerValues time;
  private final boolean timedOut;
  private OptionalLong timer = OptionalLong.empty();

  CurrentGroup(ValueState<S> value, TimeMode timeMode, TimerValues time, boolean timedOut) {
    this.value = value;
    this.timeMode = timeMode;
    this.time = time;
    this.timedOut = timedOut;
  }

  OptionalLong timer() {
    return timer;
  }

  @Override
  public boolean exists() {
    return value.exists();
  }

  @Override
  public S get() {
    S state = value.get();
    if (state == null) {
      throw new NoSuchElementException("The group has no state. Ask exists() first");
    }
    return state;
  }

  @Override
  public void update(S newState) {
    value.update(newState);
  }

  @Override
  public void remove() {
    value.clear();
  }

  @Override
  public boolean hasTimedOut() {
    return timedOut;
  }

  @Override
  public void setTimeoutDuration(long durationMs) {
    require(TimeMode.PROCESSING_TIME, "setTimeoutDuration");
    if (durationMs <= 0) {
      throw new MillraceException(
          "INVALID_TIMEOUT", "A timeout of %d ms is not positive.".formatted(durationMs));
    }
    setTimer(getCurrentProcessingTimeMs(), durationMs);
  }

  @Override
  public void setTimeoutDuration(String duration) {
    setTimeoutDuration(TimeLengths.parse("timeout", duration).toMillis());
  }

  /** One that the watermark has passed, which Spark refuses, times out at once. */
  @Override
  public void setTimeoutTimestamp(long timestampMs) {
    require(TimeMode.EVENT_TIME, "setTimeoutTimestamp");
    setTimer(timestampMs, 1);
  }

  @Override
  public long getCurrentProcessingTimeMs() {
    return time.getCurrentProcessingTimeInMs();
  }

  @Override
  public long getCurrentWatermarkMs() {
    return time.getCurrentWatermarkInMs();
  }

  private void setTimer(long fromMs, long delayMs) {
    timer = OptionalLong.of(Math.min(fromMs, Long.MAX_VALUE - delayMs) + delayMs);
  }

  private void require(TimeMode needed, String method) {
    if (timeMode != needed) {
      throw new AnalysisException(
          "STATEFUL_PROCESSOR_CANNOT_PERFORM_OPERATION_WITH_INVALID_TIME_MODE",
          "%s does not work in TimeMode.%s. Pass TimeMode.%s to flatMapGroupsWithState."
              .formatted(method, timeMode, needed));
    }
  }
}
