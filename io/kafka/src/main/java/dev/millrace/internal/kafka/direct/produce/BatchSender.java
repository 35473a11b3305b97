package dev.millrace.internal.kafka.direct.produce;

import dev.millrace.internal.kafka.direct.Brokers;
import dev.millrace.internal.kafka.direct.produce.PartitionQueue.Refusal;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.kafka.clients.ClientResponse;
import org.apache.kafka.clients.KafkaClient;
import org.apache.kafka.clients.Metadata;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidMetadataException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ProduceResponse;
import org.jspecify.annotations.Nullable;

/**
 * Sends one writer's batches to their leaders and reads the answers. It has no thread: things move
 * only within its calls, which one thread at a time makes. After it has thrown, it must not be
 * driven again.
 */
public final class BatchSender {
  /** Bounds a wait on the sockets, since back-offs and time-outs do not end one. */
  private static final long WAIT_MILLIS = 20;

  /** After such a pause, the broker may have closed a connection unnoticed. */
  private static final long STALE_MILLIS = 1_000;

  private final KafkaClient client;
  private final ActiveTopics active;
  private final Metadata metadata;
  private final ProduceSettings settings;
  private final Backlog backlog;
  private final ProducerIds ids;
  private final Map<String, TopicQueues> topics = new HashMap<>();
  private final Map<Integer, Shipment> shipments = new HashMap<>();
  private final Queue<Answer> answers = new ArrayDeque<>();
  private Cluster cluster;
  private long polledMillis;
  private int turn;
  private long exchanges;

  private record Answer(Shipment shipment, ClientResponse response) {}

  public BatchSender(Brokers brokers, ProduceSettings settings, Outcomes outcomes) {
    this.active = new ActiveTopics(brokers, settings.topicIdleMillis());
    this.client = brokers.network();
    this.metadata = brokers.metadata();
    this.settings = settings;
    this.backlog = new Backlog(settings, outcomes);
    this.ids = new ProducerIds(client, backlog);
    this.cluster = metadata.fetch();
  }

  /** Begins to write to a topic, whose batches may be no larger than {@code limitBytes}. */
  public TopicQueues addTopic(String name, int partitions, int limitBytes) {
    TopicQueues topic =
        new TopicQueues(
            name, Math.min(settings.batchBytes(), limitBytes), backlog, metadata::fetch);
    topic.growTo(partitions);
    topics.put(name, topic);
    active.use(name, backlog.wallMillis);
    return topic;
  }

  /**
   * Reads the clock for the timestamps of the records that follow, and sets how much heap records
   * may take.
   */
  public void resume(long maxBytes) {
    backlog.tick();
    backlog.pool.maxBytes = maxBytes;
  }

  public boolean isFull() {
    return backlog.usedBytes > backlog.pool.maxBytes;
  }

  /** Whether there is nothing to send and no answer to wait for. */
  public boolean isIdle() {
    return backlog.queues.isEmpty() && (topics.isEmpty() || !ids.isMissing());
  }

  /** Grows with every answer from a broker. */
  public long exchanges() {
    return exchanges;
  }

  /**
   * Ends the batches being filled, so that they no longer linger and no later record joins them.
   */
  public void seal() {
    backlog.queues.forEach(PartitionQueue::seal);
  }

  /** Sends what may be sent and reads what has come, without waiting. */
  public void drive() {
    if (topics.isEmpty()) {
      return; // A writer that may never get a row does not connect.
    }
    backlog.tick();
    if (backlog.wallMillis - polledMillis > STALE_MILLIS) {
      poll(0);
    }
    boolean again;
    do {
      // A poll writes one request and reads one answer on each connection.
      boolean sent = send();
      boolean answered = poll(0);
      again =
          ((sent || answered) && backlog.hasUnsent())
              || (answered && client.inFlightRequestCount() > (sent ? 1 : 0));
    } while (again);
    backlog.review();
    active.dropIdle(backlog.wallMillis);
  }

  /**
   * Drives until an eighth of the buffer is free. With less, each further row would wait for an
   * answer of its own.
   */
  public void awaitRoom() {
    long maxUsedBytes = backlog.pool.maxBytes - backlog.pool.maxBytes / 8;
    seal();
    drive();
    long deadline = backlog.clock + settings.maxBlockMillis();
    while (backlog.usedBytes > maxUsedBytes) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptException("Interrupted while waiting for Kafka");
      }
      if (backlog.clock > deadline) {
        throw new TimeoutException(
            "The buffer stayed full for `kafka.max.block.ms`, %d ms"
                .formatted(settings.maxBlockMillis()));
      }
      poll(WAIT_MILLIS);
      drive();
    }
  }

  private boolean send() {
    ids.pursue();
    List<PartitionQueue> queues = backlog.queues;
    // When not all batches fit in a request, each partition in turn comes first.
    turn = turn + 1 < queues.size() ? turn + 1 : 0;
    for (int i = 0; i < queues.size(); i++) {
      PartitionQueue queue = queues.get((turn + i) % queues.size());
      if (queue.hasUnsent()) {
        offer(queue);
      }
    }
    long now = backlog.wallMillis;
    for (Shipment shipment : shipments.values()) {
      // The client logs and drops what a callback throws, so the answer is only noted there.
      client.send(
          client.newClientRequest(
              shipment.leader.idString(),
              shipment.toRequest(),
              now,
              settings.acks() != 0,
              settings.requestTimeoutMillis(),
              response -> answers.add(new Answer(shipment, response))),
          now);
    }
    boolean sent = !shipments.isEmpty();
    shipments.clear();
    return sent;
  }

  private void offer(PartitionQueue queue) {

    active.use(queue.partition.topic(), backlog.wallMillis);
    Node leader = cluster.leaderFor(queue.partition);
    if (leader == null) {
      metadata.requestUpdate(false);
    } else if (!client.ready(
        leader, backlog.wallMillis)) { // Connecting, throttled, or with enough in flight.
      KafkaException denied = client.authenticationException(leader);
      if (denied != null) {
        throw denied;
      }
    } else if (queue.isDue(leader) && queue.identify(ids)) {
      Uuid topicId = cluster.topicId(queue.partition.topic());
      shipments
          .computeIfAbsent(leader.id(), id -> new Shipment(leader, settings))
          .offer(queue, topicId);
    }
  }

  @SuppressWarnings("ReferenceEquality") // Each update of the metadata is a new object.
  private boolean poll(long waitMillis) {
    int responses = client.poll(waitMillis, backlog.wallMillis).size();
    backlog.tick();
    polledMillis = backlog.wallMillis;
    exchanges += responses;
    for (Answer answer; (answer = answers.poll()) != null; ) {
      settle(answer.shipment(), answer.response());
    }
    metadata.maybeThrowAnyException();
    if (metadata.fetch() != cluster) {
      cluster = metadata.fetch();
      exchanges++;
      topics.forEach((name, topic) -> topic.growTo(cluster.partitionsForTopic(name).size()));
    }
    return responses > 0;
  }

  private void settle(Shipment shipment, ClientResponse response) {
    Map<TopicPartition, Refusal> refusals;
    if (bodyOf(response) instanceof ProduceResponse body) {
      refusals = shipment.refusalsIn(body.data());
    } else if (response.wasDisconnected()) {
      refusals =
          shipment.allRefused(
              response.wasTimedOut() ? Errors.REQUEST_TIMED_OUT : Errors.NETWORK_EXCEPTION);
    } else {
      refusals = Map.of(); // With acks=0, to have sent it is all.
    }
    for (PartitionQueue queue : shipment.queues) {
      Refusal refusal = refusals.get(queue.partition);
      if (refusal != null && refusal.error().exception() instanceof InvalidMetadataException) {
        metadata.requestUpdate(false);
      }
      queue.answer(refusal, ids);
    }
  }

  /** Null if no answer came. Throws if asking again cannot help. */
  static @Nullable AbstractResponse bodyOf(ClientResponse response) {
    if (response.versionMismatch() != null) {
      throw response.versionMismatch();
    }
    if (response.authenticationException() != null) {
      throw response.authenticationException();
    }
    return response.responseBody();
  }
}
