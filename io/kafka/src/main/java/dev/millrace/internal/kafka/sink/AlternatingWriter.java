package dev.millrace.internal.kafka.sink;

import dev.millrace.internal.io.SinkWriter;
import dev.millrace.internal.row.Row;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** Changes to the other of two transactions at each barrier, so rows flow while one commits. */
final class AlternatingWriter implements SinkWriter {
  private SinkWriter current;
  private SinkWriter other;

  /** The last barrier, until it is known to have passed. */
  private @Nullable CompletableFuture<Void> earlier;

  AlternatingWriter(SinkWriter current, SinkWriter other) {
    this.current = current;
    this.other = other;
  }

  @Override
  public void write(Row row) {
    if (earlier == null || awaitEarlier(earlier)) {
      current.write(row);
    }
  }

  @Override
  public void flush() {
    current.flush();
  }

  @Override
  public CompletableFuture<Void> barrier(long checkpointId) {
    SinkWriter ended = current;
    current = other;
    other = ended;
    CompletableFuture<Void> barrier = ended.barrier(checkpointId);
    earlier =
        earlier == null || (earlier.isDone() && !earlier.isCompletedExceptionally())
            ? barrier
            : CompletableFuture.allOf(earlier, barrier);
    return earlier;
  }

  @Override
  public void close() {
    current.close();
    other.close();
  }

  /**
   * Kafka keeps no order between two producers, so a key's new value could land before its old one.
   */
  private boolean awaitEarlier(CompletableFuture<Void> barrier) {
    try {
      barrier.get();
      earlier = null;
      return true;
    } catch (ExecutionException lost) {
      return false; // That barrier fails the flow, and every later one.
    } catch (InterruptedException stopping) {
      earlier = CompletableFuture.failedFuture(stopping);
      throw new InterruptException(stopping);
    }
  }
}
