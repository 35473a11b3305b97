package dev.millrace.internal.kafka.sink;

import dev.millrace.internal.operator.Counter;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Counts one task's records, or on the direct path its batches, from send to acknowledgement, by
 * the barrier that follows them. After one failure, no barrier that is still open or yet to come
 * succeeds.
 */
final class Deliveries {
  /** The records between two barriers. */
  static final class Stretch {
    /** The records in flight, plus one until the barrier. */
    private final AtomicLong open = new AtomicLong(1);

    private final CompletableFuture<Void> acknowledged = new CompletableFuture<>();

    private void release() {
      if (open.decrementAndGet() == 0) {
        acknowledged.complete(null);
      }
    }
  }

  private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
  private final Set<CompletableFuture<Void>> openBarriers = ConcurrentHashMap.newKeySet();
  private final Counter sent = new Counter();
  private final AtomicLong acknowledged = new AtomicLong();
  private Stretch current = new Stretch();
  private CompletableFuture<Void> earlier = CompletableFuture.completedFuture(null);
  private long sentWhenAsked;
  private long acknowledgedWhenAsked;

  boolean hasFailed() {
    return failure.get() != null;
  }

  /** Counts a record that is about to be sent. */
  Stretch begin() {
    sent.increment();
    current.open.incrementAndGet();
    return current;
  }

  void acknowledge(Stretch stretch) {
    acknowledged.incrementAndGet();
    stretch.release();
  }

  /** Returns whether this is the first failure. */
  boolean fail(RuntimeException fault) {
    boolean first = failure.compareAndSet(null, fault);
    failOpenBarriers();
    return first;
  }

  CompletableFuture<Void> barrier() {
    CompletableFuture<Void> barrier = CompletableFuture.allOf(earlier, current.acknowledged);
    openBarriers.removeIf(CompletableFuture::isDone);
    openBarriers.add(barrier);
    failOpenBarriers();
    current.release();
    current = new Stretch();
    earlier = barrier;
    return barrier;
  }

  /** Whether records were in flight at the last call, and none has been acknowledged since. */
  boolean isStalledSinceLastAsked() {
    long now = acknowledged.get();
    boolean stalled = now == acknowledgedWhenAsked && now < sentWhenAsked;
    acknowledgedWhenAsked = now;
    sentWhenAsked = sent.get();
    return stalled;
  }

  private void failOpenBarriers() {
    RuntimeException fault = failure.get();
    if (fault != null) {
      openBarriers.forEach(barrier -> barrier.completeExceptionally(fault));
    }
  }
}
