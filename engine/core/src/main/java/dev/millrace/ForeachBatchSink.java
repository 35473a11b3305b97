package dev.millrace;

import dev.millrace.internal.custom.ReadyRows;
import dev.millrace.internal.io.Sink;
import dev.millrace.internal.io.SinkInput;
import dev.millrace.internal.io.SinkRun;
import dev.millrace.internal.io.SinkWriter;
import dev.millrace.internal.io.WriterContext;
import dev.millrace.internal.processor.UserCode;
import dev.millrace.internal.types.StructType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Hands the rows that a task has ready to a {@link ForeachBatchFunction}. */
record ForeachBatchSink(ForeachBatchFunction function) implements Sink {
  /**
   * Batches differ from run to run, so code that skips the ids it has seen would lose rows if an id
   * came twice. Each run therefore counts on from the clock's microseconds.
   */
  static AtomicLong newIds() {
    return new AtomicLong(ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()));
  }

  @Override
  public String description() {
    return "ForeachBatchSink";
  }

  @Override
  public void validate(SinkInput input) {}

  @Override
  public SinkRun start(SinkInput input) {
    AtomicLong ids = newIds();
    Consumer<List<Row>> deliver =
        rows -> {
          synchronized (ids) {
            UserCode.run(
                "The code of foreachBatch", () -> function.call(rows, ids.getAndIncrement()));
          }
        };
    return (task, context) -> new Batches(deliver, input.schema(), context);
  }

  private static final class Batches implements SinkWriter {
    private final WriterContext context;
    private final ReadyRows ready;
    private final List<Long> producedMicros = new ArrayList<>();

    Batches(Consumer<List<Row>> deliver, StructType schema, WriterContext context) {
      this.context = context;
      this.ready =
          new ReadyRows(
              rows -> {
                deliver.accept(Rows.toPublic(rows, schema));
                producedMicros.forEach(micros -> context.acknowledged(micros, 1));
                producedMicros.clear();
              });
    }

    @Override
    public void write(dev.millrace.internal.row.Row row) {
      producedMicros.add(context.origin().producedMicros());
      ready.add(row);
    }

    @Override
    public void flush() {
      ready.flush();
    }

    @Override
    public CompletableFuture<Void> barrier(long checkpointId) {
      ready.flush();
      return CompletableFuture.completedFuture(null);
    }

    @Override
    public void close() {}
  }
}
