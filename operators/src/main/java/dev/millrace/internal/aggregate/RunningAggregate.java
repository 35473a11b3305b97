package dev.millrace.internal.aggregate;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.operator.IdleKeys;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.KeyGroups;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Keeps aggregates by key, and emits a key's new values whenever a row changes them. Rows in and
 * out are the key, then a field for each part.
 */
public final class RunningAggregate implements Operator {
  private final Cells cells;
  private final IdleKeys idleKeys;
  private final OperatorContext context;
  private final Output output;
  private final Bytes key = new Bytes();
  private final RowWriter update = new RowWriter();

  public RunningAggregate(
      List<Part> parts, Optional<Duration> ttl, OperatorContext context, Output output) {
    this.cells = new Cells(parts, context);
    this.idleKeys = new IdleKeys(ttl, context, cells::remove);
    this.context = context;
    this.output = output;
  }

  @Override
  public void onRow(int input, Row row) {
    int keyGroup = KeyGroups.of(row.getBytes(0, key));
    idleKeys.touch(keyGroup, key);
    Row changed;
    try {
      changed = cells.update(keyGroup, key, row);
    } catch (MillraceException overflow) {
      if (context.deadLetter(overflow)) {
        return;
      }
      throw overflow;
    }
    if (changed != null) {
      output.emit(update.start(1).setBytes(0, key).addAll(changed).finish());
    }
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
