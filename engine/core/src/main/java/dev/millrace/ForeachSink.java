package dev.millrace;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.io.Sink;
import dev.millrace.internal.io.SinkInput;
import dev.millrace.internal.io.SinkRun;
import dev.millrace.internal.io.SinkWriter;
import dev.millrace.internal.io.WriterContext;
import dev.millrace.internal.processor.UserCode;
import dev.millrace.internal.types.StructType;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands each row to a {@link ForeachWriter}, on the task's thread. */
record ForeachSink(Supplier<? extends ForeachWriter> writers) implements Sink {
  private static final String NAME = "The code of foreach";

  @Override
  public String description() {
    return "ForeachWriter";
  }

  @Override
  public void validate(SinkInput input) {}

  @Override
  public SinkRun start(SinkInput input) {
    AtomicLong epochs = ForeachBatchSink.newIds();
    return (task, context) ->
        new Epochs(UserCode.call(NAME, writers::get), task, epochs, input.schema(), context);
  }

  private static final class Epochs implements SinkWriter {
    private final ForeachWriter writer;
    private final int task;
    private final AtomicLong ids;
    private final StructType schema;
    private final WriterContext context;
    private boolean open;
    private boolean wanted;

    Epochs(
        ForeachWriter writer, int task, AtomicLong ids, StructType schema, WriterContext context) {
      this.writer = writer;
      this.task = task;
      this.ids = ids;
      this.schema = schema;
      this.context = context;
    }

    @Override
    public void write(dev.millrace.internal.row.Row row) {
      if (!open) {
        wanted = UserCode.call(NAME, () -> writer.open(task, ids.getAndIncrement()));
        open = true;
      }
      if (!wanted) {
        return;
      }
      try {
        UserCode.run(NAME, () -> writer.process(Rows.toPublic(row, schema)));
      } catch (MillraceException fault) {
        try {
          end(requireNonNullElse(fault.getCause(), fault));
        } catch (MillraceException second) {
          fault.addSuppressed(second);
        }
        throw fault;
      }
      context.acknowledged(context.origin().producedMicros(), 1);
    }

    @Override
    public void flush() {}

    @Override
    public CompletableFuture<Void> barrier(long checkpointId) {
      end(null);
      return CompletableFuture.completedFuture(null);
    }

    @Override
    public void close() {
      end(new MillraceException("FLOW_ABORTED", "The flow ended before this epoch's checkpoint."));
    }

    private void end(@Nullable Throwable error) {
      if (open) {
        open = false;
        UserCode.run(NAME, () -> writer.close(error));
      }
    }
  }
}
