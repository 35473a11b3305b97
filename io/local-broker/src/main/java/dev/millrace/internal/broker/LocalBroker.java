package dev.millrace.internal.broker;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** A single-node KRaft broker on loopback. Its data lives in a temporary folder until it closes. */
public sealed class LocalBroker implements AutoCloseable permits LocalCluster {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Duration POLL = Duration.ofMillis(20);
  private static @Nullable LocalBroker shared;

  private final List<BrokerNode> nodes;
  private final String bootstrapServers;
  private final AtomicInteger topicNumbers = new AtomicInteger();
  private @Nullable Admin admin;
  private @Nullable KafkaProducer<String, String> producer;

  LocalBroker(List<BrokerNode> nodes, String bootstrapServers) {
    this.nodes = nodes;
    this.bootstrapServers = bootstrapServers;
  }

  /** Starts a broker of the caller's own, and returns when it takes requests. */
  public static LocalBroker start() {
    return start(Map.of());
  }

  /** The same, with some of the broker's settings replaced; {@code listeners} adds to its own. */
  public static LocalBroker start(Map<String, String> settings) {
    List<String> addresses = NodeSettings.freeAddresses(2);
    Properties all = NodeSettings.lone(addresses.get(0), addresses.get(1));
    settings.forEach(
        (key, value) -> all.put(key, key.equals("listeners") ? all.get(key) + "," + value : value));
    BrokerNode node = BrokerNode.format(Uuid.randomUuid(), all, /* ownProcess= */ false);
    return started(new LocalBroker(List.of(node), addresses.get(0)));
  }

  static <B extends LocalBroker> B started(B broker) {
    try {
      broker.restart();
      return broker;
    } catch (RuntimeException failed) {
      broker.close();
      throw failed;
    }
  }

  /** A loopback address for a further listener. */
  public static String freeAddress() {
    return NodeSettings.freeAddresses(1).get(0);
  }

  /** The one broker that all tests in this JVM share. It closes when the JVM exits. */
  public static synchronized LocalBroker shared() {
    if (shared == null) {
      shared = start();
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close, "local-broker-close"));
    }
    return shared;
  }

  public String bootstrapServers() {
    return bootstrapServers;
  }

  /** A client that the broker owns and closes. */
  public synchronized Admin admin() {
    if (admin == null) {
      admin = Admin.create(clientSettings());
    }
    return admin;
  }

  /** Creates a topic whose name starts with the prefix and is unused so far; returns that name. */
  public String newTopic(String prefix, int partitions) {
    String topic = prefix + "-" + topicNumbers.incrementAndGet();
    createTopic(topic, partitions);
    return topic;
  }

  public void createTopic(String topic, int partitions) {
    createTopic(topic, partitions, Map.of());
  }

  /** Returns when every partition can be written. */
  public void createTopic(String topic, int partitions, Map<String, String> settings) {
    NewTopic wanted =
        new NewTopic(topic, Optional.of(partitions), Optional.empty()).configs(settings);
    join(admin().createTopics(List.of(wanted)).all());
    awaitLeaders(topic, partitions);
  }

  /** Makes an empty topic, in place of one of that name if there is one. */
  public void resetTopic(String topic, int partitions) {
    try {
      join(admin().deleteTopics(List.of(topic)).all());
    } catch (IllegalStateException failed) {
      if (!(failed.getCause() instanceof UnknownTopicOrPartitionException)) {
        throw failed;
      }
    }
    createTopic(topic, partitions);
  }

  /** Raises a topic's partition count. */
  public void growTopic(String topic, int partitions) {
    join(admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions))).all());
    awaitLeaders(topic, partitions);
  }

  /** Returns when the broker has the record. */
  public void send(String topic, @Nullable String key, @Nullable String value) {
    send(List.of(new ProducerRecord<>(topic, key, value)));
  }

  /** Returns when the broker has all the records. */
  public void send(List<ProducerRecord<String, String>> records) {
    records.stream().map(producer()::send).toList().forEach(LocalBroker::join);
  }

  /** Every committed record that the topic holds now, each partition's in order. */
  public List<ConsumerRecord<String, String>> readAll(String topic) {
    return read(topic, 0);
  }

  /** Like {@link #readAll}, but first waits up to a minute for at least {@code count} records. */
  public List<ConsumerRecord<String, String>> read(String topic, int count) {
    Map<String, Object> settings = clientSettings();
    settings.put("isolation.level", "read_committed");
    settings.put("auto.offset.reset", "earliest");
    settings.put("fetch.max.wait.ms", "50");
    KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    try {
      List<TopicPartition> partitions = partitions(topic, consumer.partitionsFor(topic).size());
      consumer.assign(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      List<ConsumerRecord<String, String>> records = new ArrayList<>();
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (records.size() < count
          || ends.entrySet().stream()
              .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        if (System.nanoTime() - deadline > 0) {
          throw new IllegalStateException(
              "Topic %s gave %d of %d records in a minute."
                  .formatted(topic, records.size(), count));
        }
        consumer.poll(POLL).forEach(records::add);
      }
      return records;
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  /** Takes the broker down, keeping its data and its port for {@link #restart}. */
  public synchronized void stop() {
    if (producer != null) {
      producer.close(Duration.ZERO);
      producer = null;
    }
    if (admin != null) {
      admin.close(Duration.ZERO);
      admin = null;
    }
    // The controller is the first to start, and the last to stop.
    for (int index = nodes.size() - 1; index >= 0; index--) {
      nodes.get(index).stop();
    }
  }

  /** Brings the broker up again, stopping it first if it runs. */
  public synchronized void restart() {
    stop();
    nodes.forEach(BrokerNode::start);
    nodes.forEach(BrokerNode::awaitReady);
  }

  @Override
  public synchronized void close() {
    stop();
    nodes.forEach(BrokerNode::deleteData);
  }

  private synchronized KafkaProducer<String, String> producer() {
    if (producer == null) {
      Map<String, Object> settings = clientSettings();
      settings.put("linger.ms", "0");
      settings.put("max.in.flight.requests.per.connection", "1");
      settings.put("max.request.size", "30000000");
      producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }
    return producer;
  }

  private Map<String, Object> clientSettings() {
    return new HashMap<>(
        Map.of(
            "bootstrap.servers", bootstrapServers(),
            "enable.metrics.push", "false",
            "retry.backoff.ms", "10"));
  }

  /** The controller answers before the broker has heard of the change, let alone made the logs. */
  private void awaitLeaders(String topic, int count) {
    Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
    partitions(topic, count).forEach(partition -> ends.put(partition, OffsetSpec.latest()));
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      try {
        join(admin().listOffsets(ends).all());
        return;
      } catch (IllegalStateException failed) {
        if (!(failed.getCause() instanceof RetriableException)
            || System.nanoTime() - deadline > 0) {
          throw failed;
        }
        LockSupport.parkNanos(POLL.toNanos());
      }
    }
  }

  private static List<TopicPartition> partitions(String topic, int count) {
    return IntStream.range(0, count).mapToObj(index -> new TopicPartition(topic, index)).toList();
  }

  private static void join(Future<?> request) {
    try {
      request.get();
    } catch (ExecutionException failed) {
      throw new IllegalStateException("The local broker refused a request.", failed.getCause());
    } catch (InterruptedException interrupted) {
      throw new InterruptException(interrupted);
    }
  }
}
