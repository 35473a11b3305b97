package dev.millrace.internal.kafka.source;

import dev.millrace.internal.io.Source;
import dev.millrace.internal.io.SourceRun;
import dev.millrace.internal.kafka.ClientChoice;
import dev.millrace.internal.kafka.ClientSettings;
import dev.millrace.internal.kafka.Topics;
import dev.millrace.internal.types.StructType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Kafka source whose options have been checked. */
record KafkaSource(
    ClientSettings client,
    ClientChoice choice,
    StartingOffsets starting,
    boolean failOnDataLoss,
    GroupName group,
    boolean includeHeaders,
    Optional<Integer> maxPartitions,
    Subscription subscription)
    implements Source {
  @Override
  public StructType schema() {
    return RecordRows.schema(includeHeaders);
  }

  @Override
  public String description() {
    return "KafkaV2[" + subscription.description() + "]";
  }

  @Override
  public Optional<String> note() {
    return Optional.of(choice.describe());
  }

  @Override
  public String identity() {
    return "kafka:" + subscription.identity();
  }

  @Override
  public int taskCount() {
    return maxPartitions
        .or(subscription::fixedPartitionCount)
        .orElseGet(
            () -> {
              try (Topics topics = new Topics(client)) {
                return Math.max(
                    1, subscription.partitions(subscription.require(topics).values()).size());
              }
            });
  }

  @Override
  public SourceRun start(@Nullable Map<String, String> restored, int taskCount, boolean bounded) {
    Topics topics = new Topics(client);
    try {
      DataLoss dataLoss = new DataLoss(client.owner(), failOnDataLoss);
      List<Assignment> initial = new StartPlanner(this, topics, dataLoss).plan(restored, bounded);
      return new KafkaSourceRun(this, topics, dataLoss, initial, taskCount, bounded);
    } catch (RuntimeException fault) {
      topics.close();
      throw fault;
    }
  }
}
