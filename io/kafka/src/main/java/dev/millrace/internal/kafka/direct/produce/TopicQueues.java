package dev.millrace.internal.kafka.direct.produce;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.TopicPartition;

/** One topic's partitions, and the choice among them. */
public final class TopicQueues {
  private final String name;
  private final int batchBytes;
  private final Backlog backlog;
  private final Supplier<Cluster> cluster;
  private PartitionQueue[] queues = {};

  /** Where records without a key go, until the batch that they began has left. */
  private int keyless = ThreadLocalRandom.current().nextInt(1 << 16);

  TopicQueues(String name, int batchBytes, Backlog backlog, Supplier<Cluster> cluster) {
    this.name = name;
    this.batchBytes = batchBytes;
    this.backlog = backlog;
    this.cluster = cluster;
  }

  public int partitions() {
    return queues.length;
  }

  /** A topic never loses partitions, so a smaller count is an old one. */
  public void growTo(int partitions) {
    int known = queues.length;
    if (partitions > known) {
      queues = Arrays.copyOf(queues, partitions);
      for (int index = known; index < partitions; index++) {
        queues[index] = new PartitionQueue(new TopicPartition(name, index), batchBytes, backlog);
      }
      keyless %= partitions;
    }
  }

  /**
   * Copies the record. A negative partition leaves the choice open. Returns whether a batch was
   * filled.
   */
  public boolean append(OutgoingRecord record, int partition) {
    if (partition >= 0) {
      return queues[partition].append(record);
    }
    if (record.key != null && !backlog.settings.ignoresKeys()) {
      return queues[KeyHash.of(record.key) % queues.length].append(record);
    }
    if (!queues[keyless].hasUnsent()) {
      moveOn();
    }
    boolean filled = queues[keyless].append(record);
    if (filled) {
      moveOn();
    }
    return filled;
  }

  /** Takes the next partition that has a leader and keeps up, or else just the next. */
  private void moveOn() {
    Cluster known = cluster.get();
    for (int step = 1; step <= queues.length; step++) {
      int candidate = (keyless + step) % queues.length;
      if (!queues[candidate].isBehind() && known.leaderFor(queues[candidate].partition) != null) {
        keyless = candidate;
        return;
      }
    }
    keyless = (keyless + 1) % queues.length;
  }
}
