package dev.millrace.internal.kafka.source;

import dev.millrace.internal.io.TransientFault;
import dev.millrace.internal.kafka.Topics;
import dev.millrace.internal.kafka.Topics.Topic;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a view of the subscribed partitions, so that no task has to wait for the cluster's
 * metadata.
 */
final class PartitionWatch {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionWatch.class);

  /**
   * What the last look found.
   *
   * @param assignments only ever grows at its end, so a partition's index decides its task
   * @param current whether the cluster answered, so that {@code ends} are up to date
   * @param fault what must stop the readers
   */
  record View(
      List<Assignment> assignments,
      Map<TopicPartition, Long> ends,
      boolean current,
      @Nullable RuntimeException fault) {}

  private final KafkaSource source;
  private final Topics topics;
  private final DataLoss dataLoss;
  private final boolean bounded;
  private volatile View view;

  PartitionWatch(
      KafkaSource source,
      Topics topics,
      DataLoss dataLoss,
      List<Assignment> assignments,
      boolean bounded) {
    this.dataLoss = dataLoss;
    this.source = source;
    this.topics = topics;
    this.bounded = bounded;
    this.view =
        new View(
            assignments,
            assignments.stream().collect(Collectors.toMap(Assignment::partition, Assignment::end)),
            true,
            null);
  }

  View view() {
    return view;
  }

  /** Looks again. An outage ends a bounded run; a continuous one waits for the brokers. */
  synchronized View refresh() {
    View before = view;
    if (before.fault() != null) {
      return before;
    }
    try {
      view = look(before.assignments());
      if (!before.current()) {
        LOG.warn(
            "Kafka at {} answers {} again.", source.client().servers(), source.client().owner());
      }
    } catch (TransientFault outage) {
      if (before.current() && !bounded) {
        LOG.warn("{} The flow keeps trying.", outage.getMessage());
      }
      view = new View(before.assignments(), before.ends(), false, bounded ? outage : null);
    } catch (InterruptException closing) {
      throw closing;
    } catch (RuntimeException fault) {
      view = new View(before.assignments(), before.ends(), false, fault);
    }
    return view;
  }

  private View look(List<Assignment> known) {
    Map<String, Topic> found =
        source
            .subscription()
            .find(
                topics,
                known.stream().map(each -> each.partition().topic()).collect(Collectors.toSet()));
    for (Assignment assignment : known) {
      if (Assignment.isGone(assignment.partition(), assignment.topicId(), found)) {
        String loss =
            "the topic `%s` was deleted while it was being read"
                .formatted(assignment.partition().topic());
        dataLoss.report(loss); // The next run notes the range, since it starts from the checkpoint.
        return new View(
            known,
            view.ends(),
            false,
            new TransientFault(
                "KAFKA_TOPIC_DELETED",
                "The partitions must be assigned anew: " + loss + ".",
                null));
      }
    }
    List<TopicPartition> partitions = source.subscription().partitions(found.values());
    Map<TopicPartition, Long> ends = topics.latest(partitions);
    List<Assignment> assignments = new ArrayList<>(known);
    if (!bounded) {
      Set<TopicPartition> added = new LinkedHashSet<>(partitions);
      known.forEach(assignment -> added.remove(assignment.partition()));
      Map<TopicPartition, Long> starts = topics.earliest(added);
      added.forEach(partition -> assignments.add(Assignment.of(partition, found, starts, ends)));
    }
    return new View(assignments, ends, true, null);
  }
}
