package dev.millrace;

import dev.millrace.internal.custom.KeyedLogic;
import dev.millrace.internal.custom.Variable;
import dev.millrace.internal.logical.KeyedRows;
import dev.millrace.internal.logical.ProcessByKey;
import dev.millrace.internal.processor.Handle;
import dev.millrace.internal.processor.UserCode;
import dev.millrace.internal.types.StructType;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Runs a {@link StatefulProcessor} on binary rows. */
final class ProcessorLogic implements KeyedLogic {
  private final StatefulProcessor processor;
  private final String name;
  private final Handle handle;
  private final StructType keySchema;
  private final StructType rowSchema;
  private final StructType initialSchema;
  private final StructType outputSchema;

  ProcessorLogic(
      Supplier<? extends StatefulProcessor> processors,
      KeyedRows rows,
      Optional<KeyedRows> initial,
      ProcessByKey.Code code,
      Host host) {
    this.name = "The code of " + code.method();
    this.processor = UserCode.call(name, processors::get);
    this.handle = new Handle(host, code.timeMode());
    this.keySchema = rows.key();
    this.rowSchema = rows.row();
    this.initialSchema = initial.map(KeyedRows::row).orElse(StructType.EMPTY);
    this.outputSchema = code.output();
    processor.attach(handle);
    try {
      UserCode.run(name, processor::init);
    } catch (RuntimeException fault) {
      try {
        close();
      } catch (RuntimeException second) {
        fault.addSuppressed(second);
      }
      throw fault;
    }
  }

  @Override
  public Iterator<dev.millrace.internal.row.Row> onRow(
      dev.millrace.internal.row.Row key, dev.millrace.internal.row.Row row) {
    Row userKey = begin(key);
    Iterator<Row> rows = List.of(Rows.toPublic(row, rowSchema)).iterator();
    return Rows.results(name, outputSchema, () -> processor.handleInputRows(userKey, rows, handle));
  }

  @Override
  public Iterator<dev.millrace.internal.row.Row> onTimer(
      dev.millrace.internal.row.Row key, long timerMillis) {
    Row userKey = begin(key);
    return Rows.results(
        name, outputSchema, () -> processor.handleExpiredTimer(userKey, handle, () -> timerMillis));
  }

  @Override
  public void onInitialRow(dev.millrace.internal.row.Row key, dev.millrace.internal.row.Row row) {
    Row userKey = begin(key);
    UserCode.run(
        name,
        () -> processor.handleInitialState(userKey, Rows.toPublic(row, initialSchema), handle));
  }

  @Override
  public List<Variable> variables() {
    return handle.declared();
  }

  @Override
  public void close() {
    handle.close();
    try {
      UserCode.run(name, processor::close);
    } finally {
      processor.detach();
    }
  }

  private Row begin(dev.millrace.internal.row.Row key) {
    handle.beginCall();
    return Rows.toPublic(key, keySchema);
  }
}
