package dev.millrace.internal.changelog;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.state.ChangeSink;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One task's changes to one table since the last barrier. The task only appends to a buffer. Full
 * buffers are sorted into scratch files and merged in the background, one step after another.
 */
public final class ChangeLog implements ChangeSink {
  private static final int BUFFERS = 4;
  private static final int FEWEST_LOGS_TO_MERGE = 32;

  /**
   * The next checkpoint merges everything anyway, so merges before it only bound files and disk.
   */
  private static final int WEIGHT_TO_REWRITE = 4;

  private final Scratch scratch;
  private final Executor background;
  private final int bufferBytes;

  // The task's side.
  private final Queue<CompletableFuture<BytesBuilder>> spilling = new ArrayDeque<>();
  private CompletableFuture<?> lastStep = CompletableFuture.completedFuture(null);
  private BytesBuilder buffer = new BytesBuilder();

  // The background's side.
  private final LogMerger merger = new LogMerger();
  private final List<Scratch.Log> logs = new ArrayList<>();

  public ChangeLog(Scratch scratch, Executor background, int bufferBytes) {
    this.scratch = scratch;
    this.background = background;
    this.bufferBytes = bufferBytes;
  }

  @Override
  public void accept(Bytes storedKey, @Nullable Bytes value) {
    Records.append(buffer, storedKey, value);
    if (buffer.length() >= bufferBytes) {
      handOver();
    }
  }

  /**
   * Ends this stretch of the log. The result is its files, oldest first, for the caller to close.
   */
  public Future<List<Scratch.Log>> seal() {
    if (buffer.length() > 0) {
      handOver();
    }
    return then(
        () -> {
          List<Scratch.Log> sealed = List.copyOf(logs);
          logs.clear();
          return sealed;
        });
  }

  /** Waits only if the disk has fallen behind by every buffer, which is the back-pressure. */
  private void handOver() {
    BytesBuilder full = buffer;
    spilling.add(then(() -> spill(full)));
    if (spilling.size()
        < BUFFERS) { // Taken early, so that a later stall of the disk allocates nothing.
      buffer = new BytesBuilder();
      buffer.reserve(full.array().length);
      return;
    }
    try {
      buffer = Background.await(spilling.remove());
    } catch (IOException e) {
      throw Background.failure(scratch.location(), e);
    }
  }

  private BytesBuilder spill(BytesBuilder changes) throws IOException {
    logs.add(scratch.write(output -> merger.sort(changes, output)));
    List<Scratch.Log> merged =
        logs.subList(
            LogMerger.mergeStart(logs, FEWEST_LOGS_TO_MERGE, WEIGHT_TO_REWRITE), logs.size());
    if (!merged.isEmpty() && scratch.isCrowded()) {
      Scratch.Log result = scratch.write(output -> merger.merge(merged, true, output));
      merged.forEach(Scratch.Log::close);
      merged.clear();
      logs.add(result);
    }
    return changes.clear();
  }

  private <T> CompletableFuture<T> then(Background.Work<T> work) {
    CompletableFuture<T> step = lastStep.thenApplyAsync(unused -> Background.run(work), background);
    lastStep = step;
    return step;
  }
}
