package dev.millrace.internal.kafka.direct.produce;

import java.util.ArrayDeque;
import java.util.Deque;

/** Lends batches, and counts the memory of those that are sealed and not yet acknowledged. */
final class BatchPool {
  /** Enough for a busy writer. What an outage piled up goes back to the collector. */
  private static final long MAX_IDLE_BYTES = 8 << 20;

  private final ProduceSettings settings;
  private final Deque<OutgoingBatch> idle = new ArrayDeque<>();
  private long idleBytes;

  BatchPool(ProduceSettings settings) {
    this.settings = settings;
  }

  OutgoingBatch take() {
    OutgoingBatch batch = idle.poll();
    if (batch == null) {
      return new OutgoingBatch(settings.compression());
    }
    idleBytes -= batch.heldBytes();
    return batch;
  }

  /** No request that holds the batch may still be under way. */
  void give(OutgoingBatch batch) {
    batch.receipt = null;
    if (idleBytes + batch.heldBytes() <= Math.min(MAX_IDLE_BYTES, settings.bufferBytes())) {
      idleBytes += batch.heldBytes();
      idle.push(batch);
    }
  }
}
