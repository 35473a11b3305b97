package dev.millrace;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.processor.UserCode;
import dev.millrace.streaming.ExpiredTimerInfo;
import dev.millrace.streaming.TimeMode;
import dev.millrace.streaming.TimerValues;
import dev.millrace.streaming.ValueState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code flatMapGroupsWithState} as a processor with one value and one timer for each key. */
final class GroupProcessor<S> extends StatefulProcessor {
  private static final String NAME = "The code of flatMapGroupsWithState";

  private final FlatMapGroupsWithStateFunction<S> function;
  private final Class<S> stateType;
  private final TimeMode timeMode;
  private @Nullable ValueState<S> value;

  GroupProcessor(
      FlatMapGroupsWithStateFunction<S> function, Class<S> stateType, TimeMode timeMode) {
    this.function = function;
    this.stateType = stateType;
    this.timeMode = timeMode;
  }

  @Override
  public void init() {
    value = getHandle().getValueState("state", stateType);
  }

  @Override
  public Iterator<Row> handleInputRows(Row key, Iterator<Row> rows, TimerValues timerValues) {
    return call(key, rows, timerValues, false);
  }

  @Override
  public Iterator<Row> handleExpiredTimer(
      Row key, TimerValues timerValues, ExpiredTimerInfo expiredTimerInfo) {
    return call(key, Collections.emptyIterator(), timerValues, true);
  }

  /** The timer changes last, so that a row on which the function fails can be a dead letter. */
  private Iterator<Row> call(Row key, Iterator<Row> rows, TimerValues time, boolean timedOut) {
    CurrentGroup<S> group = new CurrentGroup<>(requireNonNull(value), timeMode, time, timedOut);
    List<Row> results = new ArrayList<>();
    UserCode.call(NAME, () -> function.call(key, rows, group)).forEachRemaining(results::add);
    if (timeMode != TimeMode.NONE) {
      getHandle().listTimers().forEachRemaining(getHandle()::deleteTimer);
      group.timer().ifPresent(getHandle()::registerTimer);
    }
    return results.iterator();
  }
}
