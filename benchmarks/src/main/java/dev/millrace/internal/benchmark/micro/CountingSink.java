package dev.millrace.internal.benchmark.micro;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.io.Sink;
import dev.millrace.internal.io.SinkInput;
import dev.millrace.internal.io.SinkRun;
import dev.millrace.internal.io.SinkWriter;
import dev.millrace.internal.io.WriterContext;
import dev.millrace.internal.row.Row;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Copies each row's bytes, as a real sink must, and counts the rows. */
public final class CountingSink implements Sink {
  private final Supplier<Consumer<Row>> inspectors;
  private final AtomicLong rows = new AtomicLong();

  CountingSink() {
    this(() -> row -> {});
  }

  /** Each task shows its rows to an inspector of its own. */
  public CountingSink(Supplier<Consumer<Row>> inspectors) {
    this.inspectors = inspectors;
  }

  public long rows() {
    return rows.get();
  }

  @Override
  public String description() {
    return "CountingSink";
  }

  @Override
  public void validate(SinkInput input) {}

  @Override
  public SinkRun start(SinkInput input) {
    return (taskIndex, context) -> new Writer(context);
  }

  private final class Writer implements SinkWriter {
    private final WriterContext context;
    private final BytesBuilder copy = new BytesBuilder();
    private final Consumer<Row> inspector = inspectors.get();
    private int unflushed;

    Writer(WriterContext context) {
      this.context = context;
    }

    @Override
    public void write(Row row) {
      copy.clear().append(row.bytes());
      context.acknowledged(context.origin().producedMicros(), 1);
      inspector.accept(row);
      unflushed++;
    }

    @Override
    public void flush() {
      rows.addAndGet(unflushed);
      unflushed = 0;
    }

    @Override
    public CompletableFuture<Void> barrier(long checkpointId) {
      return CompletableFuture.completedFuture(null);
    }

    @Override
    public void close() {}
  }
}
