package dev.millrace;

import dev.millrace.errors.AnalysisException;
import dev.millrace.streaming.ExpiredTimerInfo;
import dev.millrace.streaming.StatefulProcessorHandle;
import dev.millrace.streaming.TimerValues;
import java.util.Collections;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Code with state and timers for each key; see {@link GroupedData#transformWithState}. Each task
 * has an instance of its own, which one thread at a time calls. Only state variables and timers are
 * checkpointed: ordinary fields are not.
 */
public abstract class StatefulProcessor {
  private final AtomicReference<@Nullable StatefulProcessorHandle> handle = new AtomicReference<>();

  protected StatefulProcessor() {}

  /** Called once, before all else. The only place to declare state variables. */
  public void init() {}

  /**
   * Called for each row as it arrives, so {@code rows} has exactly one. Gives the rows to write.
   */
  public abstract Iterator<Row> handleInputRows(
      Row key, Iterator<Row> rows, TimerValues timerValues);

  /** Called for each timer of a key, in the order of their times. Gives the rows to write. */
  public Iterator<Row> handleExpiredTimer(
      Row key, TimerValues timerValues, ExpiredTimerInfo expiredTimerInfo) {
    return Collections.emptyIterator();
  }

  /**
   * Called for each row of the initial state, before any input and only on a flow's first start.
   */
  public void handleInitialState(Row key, Row initialState, TimerValues timerValues) {
    throw new AnalysisException(
        "STATEFUL_PROCESSOR_WITHOUT_INITIAL_STATE",
        "%s is given an initial state. Override handleInitialState to store it."
            .formatted(getClass().getName()));
  }

  /** Called once when the task ends, also after a failure. */
  public void close() {}

  /** Available from {@link #init} on. */
  public final StatefulProcessorHandle getHandle() {
    StatefulProcessorHandle current = handle.get();
    if (current == null) {
      throw new AnalysisException(
          "STATE_STORE_HANDLE_NOT_INITIALIZED",
          "There is no handle before init. Declare state variables there, not in a constructor or a field.");
    }
    return current;
  }

  final void attach(StatefulProcessorHandle newHandle) {
    if (!handle.compareAndSet(null, newHandle)) {
      throw new AnalysisException(
          "STATEFUL_PROCESSOR_SHARED",
          "Two tasks were given the same %s. Make a new one each time, as in `MyProcessor::new`."
              .formatted(getClass().getName()));
    }
  }

  final void detach() {
    handle.set(null);
  }
}
