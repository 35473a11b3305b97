package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streaming.ExpiredTimerInfo;
import dev.millrace.streaming.StatefulProcessorHandle;
import dev.millrace.streaming.TimerValues;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/** A processor whose parts a test gives as lambdas. */
final class Scripted extends StatefulProcessor {
  interface Script {
    List<Row> onRow(Row key, Row row, TimerValues time);

    default List<Row> onTimer(Row key, long timerMillis) {
      return List.of(Row.of(key.get(0) + " timer " + timerMillis));
    }

    default void onInitial(Row key, Row row) {}
  }

  private final Function<StatefulProcessorHandle, Script> init;
  private Script script = (key, row, time) -> List.of();

  Scripted(Function<StatefulProcessorHandle, Script> init) {
    this.init = init;
  }

  @Override
  public void init() {
    script = init.apply(getHandle());
  }

  @Override
  public Iterator<Row> handleInputRows(Row key, Iterator<Row> rows, TimerValues time) {
    Row row = rows.next();
    assertThat(rows.hasNext()).isFalse();
    return script.onRow(key, row, time).iterator();
  }

  @Override
  public Iterator<Row> handleExpiredTimer(Row key, TimerValues time, ExpiredTimerInfo timer) {
    return script.onTimer(key, timer.getExpiryTimeInMs()).iterator();
  }

  @Override
  public void handleInitialState(Row key, Row row, TimerValues time) {
    script.onInitial(key, row);
  }
}
