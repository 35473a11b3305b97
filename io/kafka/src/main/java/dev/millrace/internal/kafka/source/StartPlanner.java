package dev.millrace.internal.kafka.source;

import static java.util.Objects.requireNonNull;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.kafka.Topics;
import dev.millrace.internal.kafka.Topics.Topic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides where each partition starts in a run, from the checkpoint or else from the options. */
final class StartPlanner {
  private static final Logger LOG = LoggerFactory.getLogger(StartPlanner.class);

  private final KafkaSource source;
  private final Topics topics;
  private final DataLoss dataLoss;

  StartPlanner(KafkaSource source, Topics topics, DataLoss dataLoss) {
    this.dataLoss = dataLoss;
    this.source = source;
    this.topics = topics;
  }

  /** A start that has left its log is found by the reader, as it would be in mid-run. */
  List<Assignment> plan(@Nullable Map<String, String> restored, boolean bounded) {
    Map<String, Topic> found = source.subscription().require(topics);
    if (found.isEmpty()) {
      noTopicMatches(bounded);
    }
    List<TopicPartition> partitions = source.subscription().partitions(found.values());
    Map<TopicPartition, Long> earliest = topics.earliest(partitions);
    Map<TopicPartition, Long> latest = topics.latest(partitions);
    Map<TopicPartition, Long> starts = new HashMap<>(earliest);
    starts.putAll(
        restored == null
            ? source.starting().resolve(topics, earliest, latest)
            : surviving(restored, found));
    if (bounded) {
      checkNoneIsPastItsEnd(starts, earliest);
    }
    return partitions.stream()
        .map(partition -> Assignment.of(partition, found, starts, latest))
        .toList();
  }

  private Map<TopicPartition, Long> surviving(
      Map<String, String> restored, Map<String, Topic> found) {
    Map<TopicPartition, Long> offsets = Positions.offsets(restored);
    offsets.keySet().removeIf(partition -> !source.subscription().includes(partition));
    Set<String> gone =
        offsets.keySet().stream()
            .filter(
                partition ->
                    Assignment.isGone(
                        partition, Positions.topicId(restored, partition.topic()), found))
            .map(TopicPartition::topic)
            .collect(Collectors.toCollection(TreeSet::new));
    gone.forEach(topic -> dataLoss.topicDeleted(topic, offsets));
    offsets.keySet().removeIf(partition -> gone.contains(partition.topic()));
    return offsets;
  }

  /** A bounded reader would take such a partition for finished, and never ask the broker. */
  private void checkNoneIsPastItsEnd(
      Map<TopicPartition, Long> starts, Map<TopicPartition, Long> earliest) {
    topics
        .highWatermarks(starts.keySet())
        .forEach(
            (partition, end) -> {
              long start = requireNonNull(starts.get(partition));
              if (start > end) {
                long first = requireNonNull(earliest.get(partition));
                dataLoss.outOfRange(partition, start, first);
                starts.put(partition, first);
              }
            });
  }

  private void noTopicMatches(boolean bounded) {
    String detail =
        "No topic of Kafka at %s matches the pattern `%s` of %s."
            .formatted(
                source.client().servers(),
                source.subscription().identity(),
                source.client().owner());
    if (bounded) {
      throw new AnalysisException(
          "KAFKA_TOPIC_NOT_FOUND", detail + " The pattern must match a whole name.");
    }
    LOG.warn("{} The flow waits for one.", detail);
  }
}
