package dev.millrace.internal.kafka.source;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.kafka.Topics.Topic;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** A partition to read from {@code start}; its log ended at {@code end} when it was found. */
record Assignment(TopicPartition partition, String topicId, long start, long end) {
  static Assignment of(
      TopicPartition partition,
      Map<String, Topic> topics,
      Map<TopicPartition, Long> starts,
      Map<TopicPartition, Long> ends) {
    return new Assignment(
        partition,
        requireNonNull(topics.get(partition.topic())).id(),
        requireNonNull(starts.get(partition)),
        requireNonNull(ends.get(partition)));
  }

  /** Whether a partition that was read under this topic id is not among the topics any more. */
  static boolean isGone(TopicPartition partition, String topicId, Map<String, Topic> topics) {
    Topic topic = topics.get(partition.topic());
    return topic == null
        || partition.partition() >= topic.partitions()
        || !(topicId.isEmpty() || topic.id().isEmpty() || topicId.equals(topic.id()));
  }
}
