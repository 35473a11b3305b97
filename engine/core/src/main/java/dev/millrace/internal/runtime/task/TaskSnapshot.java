package dev.millrace.internal.runtime.task;

import dev.millrace.internal.checkpoint.SealedState;
import dev.millrace.internal.runtime.metrics.TaskReport;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * A task's part of a checkpoint.
 *
 * @param delivered completes when the task's sinks have acknowledged every row before the barrier
 */
public record TaskSnapshot(
    TaskReport report,
    Map<String, Long> watermarks,
    List<SealedState> states,
    CompletableFuture<Void> delivered) {}
