package dev.millrace.internal.kafka.direct.fetch;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.kafka.direct.Brokers;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import org.apache.kafka.clients.ClientResponse;
import org.apache.kafka.clients.Metadata;
import org.apache.kafka.clients.NetworkClient;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.message.FetchResponseData.FetchableTopicResponse;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.requests.FetchResponse;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fetches some partitions from their leaders, with at most one request in flight to each broker. It
 * retries what the stock consumer retries, and throws a {@link KafkaException} for the rest.
 */
public final class Fetcher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Fetcher.class);
  private static final Comparator<FetchPosition> BY_TURN =
      Comparator.comparingLong(position -> position.turn);

  /** A fetch, and a request for metadata beside it. */
  private static final int MAX_IN_FLIGHT = 2;

  private final ResponseBuffers buffers = new ResponseBuffers();
  private final Brokers brokers;
  private final NetworkClient network;
  private final Metadata metadata;
  private final Fetch.Limits limits;
  private final long backoffMillis;
  private final List<FetchPosition> positions = new ArrayList<>();
  private final Map<String, Fetch> inFlight = new HashMap<>();
  private final Queue<Fetched> ready = new ArrayDeque<>();

  /** A part of each response whose records have been queued since the last exchange. */
  private final List<ByteBuffer> lent = new ArrayList<>();

  private final List<TopicPartition> outOfRange = new ArrayList<>();
  private int metadataVersion = -1;
  private long turns;
  private boolean behind;

  public Fetcher(ConsumerConfig config, IsolationLevel isolation) {
    this.limits = Fetch.Limits.of(config, isolation);
    this.backoffMillis = config.getLong(ConsumerConfig.RETRY_BACKOFF_MS_CONFIG);
    this.brokers =
        new Brokers(
            config,
            MAX_IN_FLIGHT,
            config.getBoolean(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG),
            buffers);
    this.network = brokers.network();
    this.metadata = brokers.metadata();
  }

  /**
   * Fetches the partition from {@code offset} until {@code stop}.
   *
   * @param topicId empty if the cluster has none
   */
  public void add(TopicPartition partition, String topicId, long offset, long stop) {
    FetchPosition position =
        new FetchPosition(
            partition, topicId.isEmpty() ? Uuid.ZERO_UUID : Uuid.fromString(topicId), offset, stop);
    positions.add(position);
    brokers.watch(partition.topic());
    position.findLeader(metadata);
  }

  /**
   * Sends the fetches that are due and takes in responses. It blocks in the selector until
   * something happens there, and for at most the time given. Call it only when all that was fetched
   * has been read, since it reuses those buffers.
   */
  public void exchange(long timeoutMillis) {
    for (int i = 0; i < lent.size(); i++) {
      buffers.release(lent.get(i));
    }
    lent.clear();
    behind = false;
    poll(timeoutMillis);
    // With a backlog, the broker works on the next fetch while this one is read. Without one, the
    // next fetch would only delay these records, so it waits for the next exchange.
    if (behind) {
      poll(0);
    }
  }

  /** Whether {@link #next} or {@link #outOfRange} has something. */
  public boolean hasNews() {
    return !ready.isEmpty() || !outOfRange.isEmpty();
  }

  /** Valid until the next exchange. */
  public @Nullable Fetched next() {
    return ready.poll();
  }

  /** The partitions whose next offset is not in their log. Each rests until its {@link #seek}. */
  public List<TopicPartition> outOfRange() {
    return List.copyOf(outOfRange);
  }

  /**
   * For a partition that is out of range because its log was cut short: where it was cut, if known.
   */
  public OptionalLong divergence(TopicPartition partition) {
    return positionOf(partition).divergence;
  }

  /** Moves a partition that was out of range. */
  public void seek(TopicPartition partition, long offset) {
    outOfRange.remove(partition);
    FetchPosition position = positionOf(partition);
    position.offset = offset;
    position.lastEpoch = FetchPosition.NO_EPOCH;
    position.outOfRange = false;
    position.divergence = OptionalLong.empty();
  }

  /** Ends the wait of the present exchange, or else of the next. Any thread may call it. */
  public void wakeup() {
    network.wakeup();
  }

  @Override
  public void close() {
    brokers.close();
  }

  private FetchPosition positionOf(TopicPartition partition) {
    return positions.stream()
        .filter(each -> each.partition.equals(partition))
        .findAny()
        .orElseThrow();
  }

  private void poll(long timeoutMillis) {
    long now = System.currentTimeMillis();
    for (ClientResponse response : network.poll(Math.min(timeoutMillis, send(now)), now)) {
      receive(response);
    }
    metadata.maybeThrowAnyException();
  }

  /** Returns how soon, in milliseconds, a fetch that cannot go now should be tried again. */
  private long send(long now) {
    if (metadataVersion != metadata.updateVersion()) {
      metadataVersion = metadata.updateVersion();
      positions.forEach(position -> position.findLeader(metadata));
    }
    long delay = Long.MAX_VALUE;
    for (int i = 0; i < positions.size(); i++) {
      FetchPosition position = positions.get(i);
      Node leader = position.leader;
      if (!position.wantsFetch()) {
        continue;
      }
      if (leader == null) {
        metadata.requestUpdate(false);
      } else if (now < position.notBeforeMillis) {
        delay = Math.min(delay, position.notBeforeMillis - now);
      } else if (!inFlight.containsKey(leader.idString())) {
        delay = Math.min(delay, sendTo(leader, now));
      }
    }
    return delay;
  }

  private long sendTo(Node broker, long now) {
    // Asked first, because a new attempt to connect forgets it.
    AuthenticationException refused = network.authenticationException(broker);
    if (refused != null) {
      throw refused;
    }
    if (!network.ready(broker, now)) {
      return Math.max(1, network.pollDelayMs(broker, now)); // Connecting, backing off or throttled.
    }
    List<FetchPosition> due = new ArrayList<>();
    for (FetchPosition position : positions) {
      if (position.wantsFetch()
          && now >= position.notBeforeMillis
          && position.leader != null
          && position.leader.id() == broker.id()) {
        position.inFlight = true;
        due.add(position);
      }
    }
    due.sort(BY_TURN);
    Fetch fetch = new Fetch(limits, due);
    inFlight.put(broker.idString(), fetch);
    network.send(network.newClientRequest(broker.idString(), fetch, now, true), now);
    return Long.MAX_VALUE;
  }

  private void receive(ClientResponse response) {
    Fetch fetch = requireNonNull(inFlight.remove(response.destination()));
    for (FetchPosition position : fetch.positions()) {
      position.inFlight = false;
    }
    if (response.authenticationException() != null) {
      throw response.authenticationException();
    }
    if (response.versionMismatch() != null) {
      throw response.versionMismatch();
    }
    if (!(response.responseBody() instanceof FetchResponse body)) {
      return; // The client reconnects, and asks for metadata, by itself.
    }
    if (body.error() != Errors.NONE) {
      fetch.positions().forEach(position -> failed(position, body.error()));
      return;
    }
    ByteBuffer used = null;
    for (FetchableTopicResponse topic : body.data().responses()) {
      for (PartitionData part : topic.partitions()) {
        Fetched fetched = take(fetch.positionOf(topic, part.partitionIndex()), part);
        if (fetched != null) {
          ready.add(fetched);
          behind |= !fetched.caughtUp();
          used = fetched.batches();
        }
      }
    }
    if (used != null) {
      lent.add(used);
    }
  }

  private @Nullable Fetched take(FetchPosition position, PartitionData part) {
    if (part.errorCode() != Errors.NONE.code()) {
      failed(position, Errors.forCode(part.errorCode()));
      return null;
    }
    if (FetchResponse.isDivergingEpoch(part)) {
      // The leader's log leaves ours there. If that is not before our offset, nothing read is gone.
      if (part.divergingEpoch().endOffset() < position.offset) {
        position.divergence = OptionalLong.of(part.divergingEpoch().endOffset());
        failed(position, Errors.OFFSET_OUT_OF_RANGE);
      }
      position.lastEpoch = FetchPosition.NO_EPOCH;
      return null;
    }
    ByteBuffer batches = ((MemoryRecords) FetchResponse.recordsOrFail(part)).buffer();
    int last = -1;
    int end = batches.position();
    try {
      for (; BatchHeader.isWhole(batches, end); end = BatchHeader.end(batches, end)) {
        last = end;
      }
    } catch (CorruptRecordException damaged) {
      if (last < 0) { // Otherwise the batches before it are read first, and the next fetch fails.
        throw failure(position, damaged);
      }
    }
    if (last < 0) {
      return null; // A batch over the limit comes whole once its partition is the first with any.
    }
    long first = position.offset;
    position.offset = Math.max(first, BatchHeader.lastOffset(batches, last) + 1);
    position.lastEpoch = BatchHeader.leaderEpoch(batches, last);
    position.turn = ++turns;
    boolean committedOnly = limits.isolation() == IsolationLevel.READ_COMMITTED;
    return new Fetched(
        position.partition,
        batches.limit(end),
        first,
        position.offset,
        committedOnly && part.abortedTransactions() != null
            ? part.abortedTransactions()
            : List.of(),
        position.offset >= (committedOnly ? part.lastStableOffset() : part.highWatermark()));
  }

  private void failed(FetchPosition position, Errors error) {
    if (error == Errors.OFFSET_OUT_OF_RANGE) {
      position.outOfRange = true;
      outOfRange.add(position.partition);
      return;
    }
    if (error == Errors.UNKNOWN_SERVER_ERROR) {
      LOG.warn(
          "A broker failed to read {} at offset {}, and is asked again.",
          position.partition,
          position.offset);
    } else if (error == Errors.CORRUPT_MESSAGE
        || !(error.exception() instanceof RetriableException)) {
      throw failure(position, error.exception());
    }
    position.notBeforeMillis = System.currentTimeMillis() + backoffMillis;
    metadata.requestUpdate(false);
  }

  private static KafkaException failure(FetchPosition position, Throwable cause) {
    return new KafkaException(
        "The partition %s cannot be read at offset %d"
            .formatted(position.partition, position.offset),
        cause);
  }
}
