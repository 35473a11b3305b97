package dev.millrace.internal.kafka.direct.produce;

import java.util.ArrayList;
import java.util.List;

/** What the partitions of one writer share, and the list of those that hold batches. */
final class Backlog {
  /** A refusal for size lowers a partition's batch size, but not below this. */
  static final int SMALL_BATCH_BYTES = 1024;

  private static final long MAX_TICK_MILLIS = 1_000;

  final ProduceSettings settings;
  final Outcomes outcomes;
  final BatchPool pool;
  final List<PartitionQueue> queues = new ArrayList<>();

  /** The heap taken by records that are not yet acknowledged. */
  long usedBytes;

  /** The time of day at the last tick, which is the timestamp of the records that follow it. */
  long wallMillis;

  /**
   * Milliseconds in which the sender was being driven. While the task is held up in the middle of
   * its rows, say by a user's function, nobody reads the answers, and that time is not held against
   * the broker.
   */
  long clock;

  private long tickedMillis;

  Backlog(ProduceSettings settings, Outcomes outcomes) {
    this.settings = settings;
    this.outcomes = outcomes;
    this.pool = new BatchPool(settings);
    tick();
  }

  void tick() {
    long millis = System.nanoTime() / 1_000_000;
    clock += Math.max(0, Math.min(millis - tickedMillis, MAX_TICK_MILLIS));
    tickedMillis = millis;
    wallMillis = System.currentTimeMillis();
  }

  void list(PartitionQueue queue) {
    if (!queue.listed) {
      queue.listed = true;
      queues.add(queue);
    }
  }

  boolean hasUnsent() {
    for (PartitionQueue queue : queues) {
      if (queue.hasUnsent()) {
        return true;
      }
    }
    return false;
  }

  /** Drops the queues that are empty, and throws if one of the others has waited too long. */
  void review() {
    queues.removeIf(
        queue -> {
          queue.checkDeadline();
          queue.listed = !queue.isEmpty();
          return !queue.listed;
        });
  }
}
