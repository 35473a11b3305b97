package dev.millrace.internal.kafka.direct.produce;

import dev.millrace.internal.kafka.direct.produce.PartitionQueue.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.BatchIndexAndErrorMessage;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ProduceRequest;

/** One Produce request: at most one batch from each of the partitions that a broker leads. */
final class Shipment {
  final Node leader;
  final List<PartitionQueue> queues = new ArrayList<>();
  private final ProduceSettings settings;
  private final ProduceRequestData request = new ProduceRequestData();
  private long bytes;

  Shipment(Node leader, ProduceSettings settings) {
    this.leader = leader;
    this.settings = settings;
    request.setAcks(settings.acks()).setTimeoutMs(settings.requestTimeoutMillis());
  }

  /** Takes the queue's due batch, if it fits. */
  void offer(PartitionQueue queue, Uuid topicId) {
    int size = queue.dueBytes();
    if (bytes > 0 && bytes + size > settings.requestBytes()) {
      return;
    }
    bytes += size;
    queues.add(queue);
    String name = queue.partition.topic();
    TopicProduceData topic = request.topicData().find(name, topicId);
    if (topic == null) {
      topic = new TopicProduceData().setName(name).setTopicId(topicId);
      request.topicData().add(topic);
    }
    topic
        .partitionData()
        .add(
            new PartitionProduceData()
                .setIndex(queue.partition.partition())
                .setRecords(queue.send(leader)));
  }

  ProduceRequest.Builder toRequest() {
    return ProduceRequest.builder(request);
  }

  /**
   * The partitions that did not take their batch. One that the response leaves out is tried again.
   */
  Map<TopicPartition, Refusal> refusalsIn(ProduceResponseData response) {
    Map<TopicPartition, Refusal> refusals = allRefused(Errors.NETWORK_EXCEPTION);
    for (TopicProduceResponse topic : response.responses()) {
      String name = nameOf(topic);
      for (PartitionProduceResponse answer : topic.partitionResponses()) {
        TopicPartition partition = new TopicPartition(name, answer.index());
        if (answer.errorCode() == Errors.NONE.code()) {
          refusals.remove(partition);
        } else {
          refusals.put(partition, refusalOf(answer));
        }
      }
    }
    return refusals;
  }

  Map<TopicPartition, Refusal> allRefused(Errors error) {
    Refusal refusal = new Refusal(error);
    Map<TopicPartition, Refusal> refusals = new HashMap<>();
    queues.forEach(queue -> refusals.put(queue.partition, refusal));
    return refusals;
  }

  /** Newer brokers answer with the topic's id alone. */
  private String nameOf(TopicProduceResponse answered) {
    if (answered.name().isEmpty()) {
      for (TopicProduceData topic : request.topicData()) {
        if (topic.topicId().equals(answered.topicId())) {
          return topic.name();
        }
      }
    }
    return answered.name();
  }

  private static Refusal refusalOf(PartitionProduceResponse answer) {
    Errors error = Errors.forCode(answer.errorCode());
    if (answer.recordErrors().isEmpty()) {
      return new Refusal(error, answer.errorMessage(), 0);
    }
    BatchIndexAndErrorMessage first = answer.recordErrors().get(0);
    return new Refusal(error, first.batchIndexErrorMessage(), first.batchIndex());
  }
}
