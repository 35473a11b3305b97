package dev.millrace.internal.benchmark.engine;

import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Stock Kafka clients with the settings that gave the least latency. */
public final class Clients {
  private Clients() {}

  public static KafkaProducer<byte[], byte[]> producer(String brokers) {
    return new KafkaProducer<>(
        Map.of(
            "bootstrap.servers",
            brokers,
            "acks",
            "all",
            "linger.ms",
            0,
            "batch.size",
            131_072,
            // With more, every record is a request of its own, and the broker falls behind.
            "max.in.flight.requests.per.connection",
            1,
            "send.buffer.bytes",
            -1,
            "enable.metrics.push",
            false),
        new ByteArraySerializer(),
        new ByteArraySerializer());
  }

  /** Reads every partition of the topic from its start. */
  public static KafkaConsumer<byte[], byte[]> consumer(String brokers, String topic) {
    KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                brokers,
                "auto.offset.reset",
                "earliest",
                "isolation.level",
                "read_committed",
                "max.poll.records",
                2_000,
                "receive.buffer.bytes",
                -1,
                "enable.metrics.push",
                false),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    consumer.assign(
        consumer.partitionsFor(topic).stream()
            .map(partition -> new TopicPartition(topic, partition.partition()))
            .toList());
    return consumer;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The ledger finds a lost record.
  public static void send(
      KafkaProducer<byte[], byte[]> producer, String topic, byte[] key, byte[] value) {
    producer.send(new ProducerRecord<>(topic, key, value));
  }
}
