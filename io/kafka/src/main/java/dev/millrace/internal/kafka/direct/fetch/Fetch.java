package dev.millrace.internal.kafka.direct.fetch;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.FetchResponseData.FetchableTopicResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.FetchRequest;

/**
 * One request to one broker. It opens no fetch session: a task has few partitions, and naming them
 * costs less than keeping a session in step.
 */
final class Fetch extends AbstractRequest.Builder<FetchRequest> {
  private static final short FIRST_WITH_LAST_EPOCH = 12;
  private static final short LAST_BY_NAME = 12;

  /** The consumer's settings that shape a request. */
  record Limits(
      int maxWaitMillis,
      int minBytes,
      int maxBytes,
      int maxPartitionBytes,
      IsolationLevel isolation) {
    static Limits of(ConsumerConfig config, IsolationLevel isolation) {
      return new Limits(
          config.getInt(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG),
          config.getInt(ConsumerConfig.FETCH_MIN_BYTES_CONFIG),
          config.getInt(ConsumerConfig.FETCH_MAX_BYTES_CONFIG),
          config.getInt(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG),
          isolation);
    }
  }

  private final Limits limits;
  private final List<FetchPosition> positions;
  private int answered;

  Fetch(Limits limits, List<FetchPosition> positions) {
    super(ApiKeys.FETCH, ApiKeys.FETCH.oldestVersion(), latestVersion(positions));
    this.limits = limits;
    this.positions = positions;
  }

  List<FetchPosition> positions() {
    return positions;
  }

  @Override
  public FetchRequest build(short version) {
    FetchRequestData request =
        new FetchRequestData()
            .setMaxWaitMs(limits.maxWaitMillis())
            .setMinBytes(limits.minBytes())
            .setMaxBytes(limits.maxBytes())
            .setIsolationLevel(limits.isolation().id());
    FetchTopic topic = null;
    for (FetchPosition position : positions) {
      // A topic may come twice, because the order of the partitions matters.
      if (topic == null || !topic.topic().equals(position.partition.topic())) {
        topic = new FetchTopic().setTopic(position.partition.topic()).setTopicId(position.topicId);
        request.topics().add(topic);
      }
      topic
          .partitions()
          .add(
              new FetchPartition()
                  .setPartition(position.partition.partition())
                  .setFetchOffset(position.offset)
                  .setCurrentLeaderEpoch(position.leaderEpoch)
                  .setLastFetchedEpoch(
                      version >= FIRST_WITH_LAST_EPOCH
                          ? position.lastEpoch
                          : FetchPosition.NO_EPOCH)
                  .setPartitionMaxBytes(limits.maxPartitionBytes()));
    }
    return new FetchRequest(request, version);
  }

  /** The position that a part of the response is for. The parts mostly come in the order asked. */
  FetchPosition positionOf(FetchableTopicResponse topic, int partition) {
    for (int tries = 0; tries < positions.size(); tries++) {
      FetchPosition position = positions.get(answered++ % positions.size());
      if (position.partition.partition() == partition
          && (topic.topic().isEmpty()
              ? topic.topicId().equals(position.topicId)
              : topic.topic().equals(position.partition.topic()))) {
        return position;
      }
    }
    throw new KafkaException("The broker answered for a partition that was not asked for");
  }

  private static short latestVersion(List<FetchPosition> positions) {
    for (FetchPosition position : positions) {
      if (!position.hasTopicId()) {
        return LAST_BY_NAME;
      }
    }
    return ApiKeys.FETCH.latestVersion(false);
  }
}
