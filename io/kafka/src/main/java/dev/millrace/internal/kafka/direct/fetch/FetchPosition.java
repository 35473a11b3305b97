package dev.millrace.internal.kafka.direct.fetch;

import java.util.OptionalLong;
import org.apache.kafka.clients.Metadata;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/** Where the next fetch of one partition starts, and whom it goes to. */
final class FetchPosition {
  static final int NO_EPOCH = RecordBatch.NO_PARTITION_LEADER_EPOCH;

  final TopicPartition partition;

  /** The topic as the run found it, so that a later one of its name is never read in its place. */
  final Uuid topicId;

  /** The first offset that is not wanted. */
  final long stop;

  long offset;

  /**
   * That of the last batch fetched. By it, a leader tells whether its log is still the one read.
   */
  int lastEpoch = NO_EPOCH;

  @Nullable Node leader;
  int leaderEpoch = NO_EPOCH;
  long notBeforeMillis;
  boolean inFlight;
  boolean outOfRange;

  /** While out of range: where the leader's log parts from what was read, if it has said so. */
  OptionalLong divergence = OptionalLong.empty();

  /**
   * When it last got records. A response is filled in the order of its request, so the least go
   * first.
   */
  long turn;

  FetchPosition(TopicPartition partition, Uuid topicId, long offset, long stop) {
    this.partition = partition;
    this.topicId = topicId;
    this.offset = offset;
    this.stop = stop;
  }

  boolean wantsFetch() {
    return !inFlight && !outOfRange && offset < stop;
  }

  boolean hasTopicId() {
    return !topicId.equals(Uuid.ZERO_UUID);
  }

  void findLeader(Metadata metadata) {
    Metadata.LeaderAndEpoch found = metadata.currentLeader(partition);
    // Brokers before Kafka 3.1 are asked by name, and would not notice another topic.
    boolean sameTopic =
        !hasTopicId()
            || topicId.equals(metadata.topicIds().getOrDefault(partition.topic(), topicId));
    int epoch = found.epoch.orElse(NO_EPOCH);
    if (epoch > leaderEpoch) {
      notBeforeMillis = 0;
    }
    leader = sameTopic ? found.leader.orElse(null) : null;
    leaderEpoch = epoch;
  }
}
