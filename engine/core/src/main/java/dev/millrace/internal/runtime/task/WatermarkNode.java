package dev.millrace.internal.runtime.task;

import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.physical.Step;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.runtime.time.SplitWatermarks;

/** Makes watermarks from a column. Every row passes through unchanged. */
final class WatermarkNode implements Node {
  private final int column;
  private final Node next;
  private final TaskContext context;
  private final EventClock eventClock;
  private final SplitWatermarks watermarks;
  private long passedMicros = Operator.NO_WATERMARK;
  private boolean passedIdle;

  WatermarkNode(Step.AssignWatermarks step, Node next, TaskContext context, EventClock eventClock) {
    this.column = step.column();
    this.next = next;
    this.context = context;
    this.eventClock = eventClock;
    this.watermarks = eventClock.addColumn(step.delay());
  }

  @Override
  public void emit(Row row) {
    if (!row.isNull(column) && context.origin.split() != Origin.NO_SPLIT) {
      eventClock.onEvent(watermarks, row.getLong(column));
      noteChange();
    }
    next.emit(row);
  }

  void noteChange() {
    if (watermarks.watermarkMicros() != passedMicros || watermarks.isIdle() != passedIdle) {
      context.watermarkDue = true;
    }
  }

  @Override
  public boolean advance(long watermarkMicros, boolean idle) {
    passedMicros = watermarks.watermarkMicros();
    passedIdle = watermarks.isIdle();
    return watermarkMicros == Operator.END_OF_TIME
        ? next.advance(watermarkMicros, false)
        : next.advance(passedMicros, passedIdle);
  }
}
