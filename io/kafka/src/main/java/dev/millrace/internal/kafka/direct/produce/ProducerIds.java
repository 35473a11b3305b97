package dev.millrace.internal.kafka.direct.produce;

import org.apache.kafka.clients.ClientResponse;
import org.apache.kafka.clients.KafkaClient;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.requests.InitProducerIdRequest;
import org.apache.kafka.common.requests.InitProducerIdResponse;
import org.jspecify.annotations.Nullable;

/** Gets the id under which brokers number a writer's batches. */
final class ProducerIds implements PartitionQueue.Identity {
  private final KafkaClient client;
  private final Backlog backlog;
  private long id = RecordBatch.NO_PRODUCER_ID;

  private boolean asked;
  private @Nullable ClientResponse answer;
  private long retryAt;

  ProducerIds(KafkaClient client, Backlog backlog) {
    this.client = client;
    this.backlog = backlog;
  }

  @Override
  public long current() {
    return id;
  }

  boolean isMissing() {
    return backlog.settings.idempotent() && id == RecordBatch.NO_PRODUCER_ID;
  }

  @Override
  public void retire(long spent) {
    if (id == spent) {
      id = RecordBatch.NO_PRODUCER_ID;
    }
  }

  /** Takes the next step towards an id, if one is missing. */
  void pursue() {
    if (answer != null) {
      read(answer);
      answer = null;
      asked = false;
    }
    if (!isMissing() || asked || backlog.clock < retryAt) {
      return;
    }
    long now = backlog.wallMillis;
    Node node = client.leastLoadedNode(now).node();
    if (node != null && client.ready(node, now)) {
      asked = true;
      InitProducerIdRequestData request =
          new InitProducerIdRequestData()
              .setTransactionalId(null)
              .setTransactionTimeoutMs(Integer.MAX_VALUE);
      client.send(
          client.newClientRequest(
              node.idString(),
              new InitProducerIdRequest.Builder(request),
              now,
              true,
              backlog.settings.requestTimeoutMillis(),
              response -> answer = response),
          now);
    }
  }

  private void read(ClientResponse response) {
    retryAt = backlog.clock + backlog.settings.backOffMillis();
    if (BatchSender.bodyOf(response) instanceof InitProducerIdResponse body) {
      InitProducerIdResponseData given = body.data();
      Errors error = Errors.forCode(given.errorCode());
      if (error == Errors.NONE) {
        id = given.producerId();

      } else if (!(error.exception() instanceof RetriableException)) {
        throw error.exception();
      }
    }
  }
}
