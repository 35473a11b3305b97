package dev.millrace.internal.kafka.direct.produce;

import java.util.ArrayDeque;
import java.util.Deque;

/** Keeps batches for reuse. */
final class BatchPool {

  private final ProduceSettings settings;
  private final Deque<OutgoingBatch> idle = new ArrayDeque<>();
  private long idleBytes;

  /** The writer's share of {@code buffer.memory}, which also bounds what is kept here. */
  long maxBytes;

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
    if (idleBytes + batch.heldBytes() <= maxBytes) {
      idleBytes += batch.heldBytes();
      idle.push(batch);
    }
  }
}
