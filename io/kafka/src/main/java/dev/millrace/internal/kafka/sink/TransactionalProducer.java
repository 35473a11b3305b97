package dev.millrace.internal.kafka.sink;

import dev.millrace.errors.MillraceException;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/** A stock producer that is always in a transaction. Nobody sends while it commits. */
final class TransactionalProducer implements Outlet {
  private static final long NOT_OPEN = Long.MIN_VALUE;

  /** Time to abort, so that readers need not wait for the transaction's timeout. */
  private static final Duration CLOSING = Duration.ofSeconds(1);

  private final TransactionSettings settings;
  private final KafkaProducer<byte[], byte[]> producer;
  private final long maxRecordBytes;
  private volatile long openedNanos = NOT_OPEN;

  TransactionalProducer(TransactionSettings settings, int index) {
    Map<String, Object> given = settings.forProducer(index);
    this.settings = settings;
    this.maxRecordBytes =
        Math.min(number(given, "max.request.size"), number(given, "buffer.memory"));
    this.producer = ProducerRun.openProducer(settings.client(), given);
  }

  /** Returns when the last transaction under this id has ended, one way or the other. */
  void takeOver() {
    try {
      producer.initTransactions();
      producer.beginTransaction();
    } catch (KafkaException failed) {
      throw fault("taking over its transactions", failed);
    }
  }

  void commit(long checkpointId, ConsumerGroupMetadata group) {
    noteOpen();
    try {
      producer.sendOffsetsToTransaction(
          Map.of(
              new TopicPartition(settings.commitTopic(), 0), new OffsetAndMetadata(checkpointId)),
          group);
      producer.commitTransaction();
      openedNanos = NOT_OPEN;
      producer.beginTransaction();
    } catch (KafkaException | IllegalStateException failed) {
      throw fault("committing checkpoint " + checkpointId, failed);
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The callback hears the same.
  public void send(ProducerRecord<byte[], byte[]> record, Callback callback) {
    // The producer's own refusal would doom the transaction, though the row may be a dead letter.
    if (RecordSizes.plain(record, length(record.key()) + length(record.value())) > maxRecordBytes) {
      throw new RecordTooLargeException(
          "The producer takes at most %d bytes".formatted(maxRecordBytes));
    }
    noteOpen();
    try {
      producer.send(record, callback);
    } catch (IllegalStateException broken) {
      throw new KafkaException(broken);
    }
  }

  @Override
  public MillraceException fault(String action, Throwable cause) {
    long opened = openedNanos;
    return settings.fault(
        action, cause, Duration.ofNanos(opened == NOT_OPEN ? 0 : System.nanoTime() - opened));
  }

  @Override
  public void close() {
    producer.close(CLOSING);
  }

  private void noteOpen() {
    if (openedNanos == NOT_OPEN) {
      openedNanos = System.nanoTime();
    }
  }

  private static int length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }

  private static long number(Map<String, Object> given, String key) {
    Object value = given.getOrDefault(key, ProducerConfig.configDef().defaultValues().get(key));
    return Long.parseLong(String.valueOf(value).strip());
  }
}
