package dev.millrace.internal.kafka.sink;

import static java.util.Objects.requireNonNull;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.kafka.ClientSettings;
import dev.millrace.internal.kafka.Topics;
import dev.millrace.internal.kafka.Topics.Topic;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * Checks that topics and partitions exist before they are written, since the producer would wait a
 * minute for them and then call it a timeout. Thread-safe.
 */
final class Destinations implements AutoCloseable {
  private static final String CREATION_WAIT_MILLIS = "1000";

  private final ClientSettings client;
  private final RecordSizes sizes;
  private final Map<String, Integer> sizeLimits = new ConcurrentHashMap<>();
  private final Topics topics;
  private final Map<String, Integer> partitionCounts = new ConcurrentHashMap<>();

  Destinations(ClientSettings client) {
    this.client = client;
    this.sizes = new RecordSizes(client);
    this.topics = new Topics(client);
  }

  /** With no topic, checks only that the cluster answers. */
  void check(@Nullable String topic) {
    if (topic == null) {
      topics.names();
    } else {
      check(topic, RecordEncoder.ANY_PARTITION);
      readSizeLimit(topic);
    }
  }

  void check(String topic, int partition) {
    Integer known = partitionCounts.get(topic);
    if (known != null && partition < known) {
      return;
    }
    int count = find(topic).partitions();
    partitionCounts.put(topic, count);
    if (partition >= count) {
      throw new MillraceException(
          "KAFKA_PARTITION_NOT_FOUND",
          "The column `partition` is %d, but the partitions of the topic `%s` are 0 to %d. Leave the column out to let the producer choose."
              .formatted(partition, topic, count - 1));
    }
  }

  /**
   * Throws if the broker would refuse the record for its size. It must not be sent then: if a tiny
   * record joins its batch, the producer splits that batch, and gets the same one again, without
   * end.
   */
  void checkSize(ProducerRecord<byte[], byte[]> record, int keyAndValueBytes) {
    if (isTooLarge(record, keyAndValueBytes)) {
      throw new RecordTooLargeException(
          "The topic takes at most %d bytes".formatted(sizeLimit(record.topic())));
    }
  }

  private boolean isTooLarge(ProducerRecord<byte[], byte[]> record, int keyAndValueBytes) {
    long plainSize = RecordSizes.plain(record, keyAndValueBytes);
    if (plainSize <= sizeLimit(record.topic())) {
      return false;
    }
    long size = sizes.asSent(record, plainSize);
    // The limit may have been raised since it was last read.
    return size > sizeLimit(record.topic()) && size > readSizeLimit(record.topic());
  }

  /** Of a topic that has been checked. */
  int partitions(String topic) {
    return requireNonNull(partitionCounts.get(topic));
  }

  Compression compression() {
    return sizes.compression();
  }

  int sizeLimit(String topic) {
    Integer known = sizeLimits.get(topic);
    return known != null ? known : readSizeLimit(topic);
  }

  private int readSizeLimit(String topic) {
    int limit = topics.maxMessageBytes(topic).orElse(Integer.MAX_VALUE);
    sizeLimits.put(topic, limit);
    return limit;
  }

  @Override
  public void close() {
    topics.close();
  }

  private Topic find(String name) {
    if (!Topics.isLegalName(name)) {
      throw topics.missing(name);
    }
    Topic topic = topics.describe(Set.of(name)).get(name);
    if (topic == null) {
      askForCreation(name);
      topic = topics.describe(Set.of(name)).get(name);
    }
    if (topic == null) {
      throw topics.missing(name);
    }
    return topic;
  }

  /** A broker that creates topics on first use does so when a producer asks about one. */
  private void askForCreation(String topic) {
    Map<String, Object> settings = client.forProducer();
    settings.put("max.block.ms", CREATION_WAIT_MILLIS);
    KafkaProducer<byte[], byte[]> producer = ProducerRun.openProducer(client, settings);
    try {
      producer.partitionsFor(topic);
    } catch (KafkaException failed) {
      if (!(failed instanceof RetriableException)) {
        throw client.fault("looking up the topic `%s`".formatted(topic), failed);
      }
    } finally {
      producer.close(Duration.ZERO);
    }
  }
}
