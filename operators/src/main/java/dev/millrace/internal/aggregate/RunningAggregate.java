package dev.millrace.internal.aggregate;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.state.StateTable;
import java.util.List;

/**
 * Keeps aggregates by key for ever, and emits a key's new values whenever a row changes them. Rows
 * in and out are the key, then a field for each part.
 */
public final class RunningAggregate implements Operator {
  private final StateTable results;
  private final PartialResults partials;
  private final Counter updates;
  private final OperatorContext context;
  private final Output output;
  private final Bytes key = new Bytes();
  private final Row stored = new Row();
  private final RowWriter update = new RowWriter();

  public RunningAggregate(List<Part> parts, OperatorContext context, Output output) {
    this.results = context.state().table("results");
    this.partials = new PartialResults(parts);
    this.updates = context.counter(Metric.STATE_ROWS_UPDATED);
    this.context = context;
    this.output = output;
  }

  @Override
  public void onRow(int input, Row row) {
    int keyGroup = KeyGroups.of(row.getBytes(0, key));
    Bytes before = results.get(keyGroup, key);
    Row after;
    try {
      after = partials.merge(before == null ? null : stored.wrap(before), row);
    } catch (MillraceException overflow) {
      if (context.deadLetter(overflow)) {
        return;
      }
      throw overflow;
    }
    if (before != null && before.contentEquals(after.bytes())) {
      return;
    }
    results.put(keyGroup, key, after.bytes());
    updates.increment();
    output.emit(update.start(1).setBytes(0, key).addAll(after).finish());
  }
}
