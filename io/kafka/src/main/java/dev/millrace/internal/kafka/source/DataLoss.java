package dev.millrace.internal.kafka.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.io.LostRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one run does when records that it has yet to read are gone: it stops, or it takes note.
 * Thread-safe.
 */
final class DataLoss {
  private static final Logger LOG = LoggerFactory.getLogger(DataLoss.class);

  private final String owner;
  private final boolean fatal;
  private final List<LostRange> ranges = new ArrayList<>();
  private int reported;

  DataLoss(String owner, boolean fatal) {
    this.owner = owner;
    this.fatal = fatal;
  }

  /**
   * For an offset outside its partition's log. If this returns, reading goes on at {@code next}.
   */
  void outOfRange(TopicPartition partition, long offset, long next) {
    String where = "topic %s, partition %d".formatted(partition.topic(), partition.partition());
    if (offset < next) {
      report(
          "offsets %d to %d of %s were deleted before they were read"
              .formatted(offset, next - 1, where));
      add(partition, offset, OptionalLong.of(next));
    } else {
      report(
          "offset %d is past the end of %s, so the log was cut short or the offset is wrong"
              .formatted(offset, where));
      add(partition, offset, OptionalLong.empty());
    }
  }

  /**
   * For a log that a new leader ends at {@code cut}, although it had been read until {@code
   * offset}.
   */
  void truncated(TopicPartition partition, long offset, long cut) {
    report(
        "the log of topic %s, partition %d was cut short at offset %d by a new leader, after offsets up to %d had been read"
            .formatted(partition.topic(), partition.partition(), cut, offset - 1));
    add(partition, offset, OptionalLong.empty());
  }

  /** For a checkpoint's offsets in a topic that is gone, or is another one of the same name. */
  void topicDeleted(String topic, Map<TopicPartition, Long> offsets) {
    List<TopicPartition> partitions =
        offsets.keySet().stream()
            .filter(partition -> partition.topic().equals(topic))
            .sorted(Comparator.comparingInt(TopicPartition::partition))
            .toList();
    report(
        "the topic `%s` of the checkpoint has been deleted since, with whatever it held from %s on"
            .formatted(
                topic,
                partitions.stream()
                    .map(
                        partition ->
                            "offset %d of partition %d"
                                .formatted(offsets.get(partition), partition.partition()))
                    .collect(joining(", "))));
    partitions.forEach(
        partition -> add(partition, requireNonNull(offsets.get(partition)), OptionalLong.empty()));
  }

  void report(String loss) {
    if (fatal) {
      throw new MillraceException(
          "KAFKA_DATA_LOSS",
          "Records are lost to %s: %s. To go on with what is left, set the option `failOnDataLoss` to false."
              .formatted(owner, loss));
    }
    LOG.warn(
        "Records are lost to {}: {}. It goes on, because `failOnDataLoss` is false.", owner, loss);
  }

  synchronized List<LostRange> ranges() {
    return List.copyOf(ranges);
  }

  /** The metrics of the losses since the last call; none if there was none. */
  synchronized Map<String, String> takeMetrics() {
    List<LostRange> fresh = ranges.subList(reported, ranges.size());
    reported = ranges.size();
    if (fresh.isEmpty()) {
      return Map.of();
    }
    ArrayNode json = JsonNodeFactory.instance.arrayNode();
    for (LostRange range : fresh) {
      ObjectNode node =
          json.addObject()
              .put("topic", range.topic())
              .put("partition", range.partition())
              .put("from", range.from());
      range.until().ifPresent(until -> node.put("until", until));
    }
    return Map.of(
        "numLostOffsets", String.valueOf(fresh.stream().mapToLong(LostRange::count).sum()),
        "lostOffsetRanges", json.toString());
  }

  private synchronized void add(TopicPartition partition, long from, OptionalLong until) {
    ranges.add(new LostRange(partition.topic(), partition.partition(), from, until));
  }
}
