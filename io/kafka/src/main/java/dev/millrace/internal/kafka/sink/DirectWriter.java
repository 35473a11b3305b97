package dev.millrace.internal.kafka.sink;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.SinkWriter;
import dev.millrace.internal.io.WriterContext;
import dev.millrace.internal.kafka.ClientSettings;
import dev.millrace.internal.kafka.direct.Brokers;
import dev.millrace.internal.kafka.direct.produce.BatchSender;
import dev.millrace.internal.kafka.direct.produce.OutgoingRecord;
import dev.millrace.internal.kafka.direct.produce.ProduceSettings;
import dev.millrace.internal.kafka.direct.produce.TopicQueues;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.Row;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.memory.MemoryPool;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Writes one task's rows straight into record batches, and sends those from the task's thread. The
 * task has the sender to itself from its first row to the next flush; what is then left goes on at
 * its next visit, or else by the {@link Deputy}.
 */
final class DirectWriter implements SinkWriter {
  /** Four times the stock producer's, since a batch here grows only as far as it is filled. */
  private static final String BATCH_BYTES = "262144";

  /**
   * A request costs as much as some hundred rows, and a task that is behind gains more from fewer
   * of them.
   */
  private static final long GATHER_NANOS = 3_000_000;

  private final Destinations destinations;
  private final RecordEncoder encoder;
  private final Deliveries deliveries;
  private final WriterContext context;
  private final IntSupplier writerCount;
  private final ProduceSettings settings;
  private final DirectOutcomes outcomes;
  private final Brokers brokers;
  private final BatchSender sender;
  private final Deputy deputy = new Deputy(this::standIn);
  private final Map<String, Route> routes = new HashMap<>();
  private final OutgoingRecord record = new OutgoingRecord();
  private final Row header = new Row();
  private final Bytes cell = new Bytes();
  private @Nullable Route route;

  private long turnBeganNanos;
  private boolean inTurn;
  private boolean closed;

  /** A record of up to {@code safeBytes} is surely not too large. */
  private record Route(String topic, TopicQueues queues, int safeBytes) {}

  /** {@code writerCount} says how many share {@code buffer.memory}. */
  DirectWriter(
      ClientSettings client,
      Destinations destinations,
      RecordEncoder encoder,
      Deliveries deliveries,
      WriterContext context,
      IntSupplier writerCount) {
    this.destinations = destinations;
    this.encoder = encoder;
    this.deliveries = deliveries;
    this.context = context;
    this.writerCount = writerCount;
    this.outcomes = new DirectOutcomes(client, deliveries, context);
    ProducerConfig config = client.open(() -> configOf(client));
    this.settings = client.open(() -> ProduceSettings.of(config, destinations.compression()));
    this.brokers =
        client.open(
            () ->
                new Brokers(
                    config, settings.maxInFlight(), /* createTopics= */ true, MemoryPool.NONE));
    this.sender = new BatchSender(brokers, settings, outcomes);
  }

  /** If the topic is given, the deputy gets its leaders and a producer id while the flow starts. */
  DirectWriter start(@Nullable String topic) {
    if (topic != null) {
      takeTurn();
      routeTo(topic);
      endTurn();
    }
    deputy.start();
    return this;
  }

  @Override
  public void write(Row row) {
    if (!inTurn) {
      takeTurn();
    }
    if (deliveries.hasFailed()) {
      return; // No barrier will pass, and this row must not overtake the lost one.
    }
    Origin origin = context.origin();
    String topic;
    int partition;
    try {
      topic = encoder.topic(row);
      partition = encoder.partition(row);
      record.set(encoder.key(row), encoder.value(row));
      addHeaders(encoder.headers(row));
    } catch (MillraceException unfit) {
      if (context.deadLetterOutput(origin.split(), origin.offset(), unfit)) {
        return;
      }
      throw unfit;
    }
    record.setOrigin(origin.split(), origin.offset(), origin.producedMicros());
    Route to = route != null && route.topic().equals(topic) ? route : routeTo(topic);
    if (partition >= to.queues().partitions()) {
      destinations.check(topic, partition);
      to.queues().growTo(destinations.partitions(topic));
    }
    if (RecordSizes.plainAtMost(record.keyAndValueBytes(), record.headerBytes()) > to.safeBytes()
        && !fits(row)) {
      return;
    }
    try {
      boolean filled = to.queues().append(record, partition);
      if (sender.isFull()) {
        sender.awaitRoom();
      } else if (filled) {
        sender.drive();
      }
    } catch (InterruptException stopping) {
      deliveries.fail(stopping);
      throw stopping;
    } catch (RuntimeException failed) {
      outcomes.fail(failed);
    }
  }

  @Override
  public void flush() {
    if (inTurn) {
      drive(false);
      endTurn();
    }
  }

  @Override
  public boolean flushIfDue() {
    if (System.nanoTime() - turnBeganNanos >= GATHER_NANOS) {
      flush();
    }
    return !inTurn;
  }

  @Override
  public CompletableFuture<Void> barrier(long checkpointId) {
    if (!inTurn) {
      takeTurn();
    }
    CompletableFuture<Void> barrier = deliveries.barrier();
    drive(true);
    endTurn();
    return barrier;
  }

  /**
   * Does not wait for answers: a clean stop has passed a barrier, and after a fault the rows are
   * replayed.
   */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      deputy.dismiss();
      if (!inTurn) {
        takeTurn();
      }
      brokers.close();
    }
  }

  private void takeTurn() {
    deputy.takeTurn();
    inTurn = true;
    turnBeganNanos = System.nanoTime();
    sender.resume(settings.bufferBytes() / writerCount.getAsInt());
  }

  private void endTurn() {
    inTurn = false;
    deputy.endTurn(hasWork());
  }

  private boolean hasWork() {
    return !deliveries.hasFailed() && !sender.isIdle();
  }

  /**
   * Catches errors too, such as a codec that does not load: nobody would hear of one on the
   * deputy's thread.
   */
  private void drive(boolean sealing) {
    try {
      if (!deliveries.hasFailed()) {
        if (sealing) {
          sender.seal();
        }
        sender.drive();
      }
    } catch (RuntimeException | Error failed) {
      outcomes.fail(failed);
    }
  }

  private Deputy.Work standIn() {
    long before = sender.exchanges();
    drive(false);
    if (!hasWork()) {
      return Deputy.Work.DONE;
    }
    return sender.exchanges() == before ? Deputy.Work.WAITING : Deputy.Work.MOVING;
  }

  private void addHeaders(@Nullable Row headers) {
    if (headers != null) {
      record.beginHeaders(headers.size());
      for (int i = 0; i < headers.size(); i++) {
        record.addHeaderPart(headers.getRow(i, header).getBytes(0, cell));
        record.addHeaderPart(header.isNull(1) ? null : header.getBytes(1, cell));
      }
    }
  }

  private Route routeTo(String topic) {
    Route found = routes.get(topic);
    if (found == null) {
      destinations.check(topic, RecordEncoder.ANY_PARTITION);
      int limit = Math.min(destinations.sizeLimit(topic), settings.requestBytes());
      limit = (int) Math.min(limit, settings.bufferBytes());
      found =
          new Route(topic, sender.addTopic(topic, destinations.partitions(topic), limit), limit);
      routes.put(topic, found);
    }
    route = found;
    return found;
  }

  /**
   * Judges a large record as the stock path does. One that does not fit becomes a dead letter or
   * fails the flow.
   */
  private boolean fits(Row row) {
    int size = record.keyAndValueBytes();
    ProducerRecord<byte[], byte[]> copy = encoder.toRecord(row);
    try {
      destinations.checkSize(copy, size);
      if (RecordSizes.plain(copy, size)
          > Math.min(settings.requestBytes(), settings.bufferBytes())) {
        throw new RecordTooLargeException(
            "The record is over `max.request.size`, %d, or `buffer.memory`, %d"
                .formatted(settings.requestBytes(), settings.bufferBytes()));
      }
      return true;
    } catch (RecordTooLargeException refused) {
      try {
        outcomes.setAside(
            copy.topic(), size, context.origin().split(), context.origin().offset(), refused);
      } catch (MillraceException fault) {
        outcomes.fail(fault);
      }
      return false;
    }
  }

  private static ProducerConfig configOf(ClientSettings client) {
    Map<String, Object> given = client.forProducer();
    given.put("batch.size", client.given("batch.size").orElse(BATCH_BYTES));
    given.put("key.serializer", ByteArraySerializer.class);
    given.put("value.serializer", ByteArraySerializer.class);
    return new ProducerConfig(given);
  }
}
