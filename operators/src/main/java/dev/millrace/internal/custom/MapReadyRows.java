package dev.millrace.internal.custom;

import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.Row;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/** Runs users' code on each batch of ready rows. */
public record MapReadyRows(Function<List<Row>, Iterator<Row>> function) implements OperatorFactory {
  @Override
  public Operator create(OperatorContext context, Output output) {
    ReadyRows ready = new ReadyRows(rows -> function.apply(rows).forEachRemaining(output::emit));
    return new Operator() {
      @Override
      public void onRow(int input, Row row) {
        ready.add(row);
      }

      @Override
      public void flush() {
        ready.flush();
      }
    };
  }

  @Override
  public String describe() {
    return "MapPartitions";
  }
}
