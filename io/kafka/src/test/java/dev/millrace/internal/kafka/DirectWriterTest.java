package dev.millrace.internal.kafka;

import static dev.millrace.internal.types.AtomicType.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.io.Connectors;
import dev.millrace.internal.io.Sink;
import dev.millrace.internal.io.SinkInput;
import dev.millrace.internal.io.SinkRun;
import dev.millrace.internal.io.SinkWriter;
import dev.millrace.internal.io.WriterContext;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.StructType;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.config.ConfigResource;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is peculiar to the direct path. {@link KafkaSinkTest} has what both clients must do. */
@Tag("kafka")
class DirectWriterTest {
  private static final StructType SCHEMA = StructType.EMPTY.add("key", STRING).add("value", STRING);
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private final LocalBroker broker = LocalBroker.shared();
  private final Task task = new Task();

  @ParameterizedTest
  @CsvSource({
    "kafka.acks,all",
    "kafka.acks,1",
    "kafka.acks,0",
    "kafka.compression.type,zstd",
    "kafka.linger.ms,20",
    "kafka.buffer.memory,20000",
    "kafka.max.request.size,3000",
    "kafka.max.in.flight.requests.per.connection,1"
  })
  void keepsEachKeysOrderInKafkasOwnPartition(String option, String value) {
    String topic = broker.newTopic("order", 3);
    int rows = 3_000;
    withWriter(
        sink("topic", topic, option, value),
        writer -> {
          for (int index = 0; index < rows; index++) {
            task.write(writer, "key-" + index % 17, Integer.toString(index));
            if (index % 1_000 < 20) {
              writer.flush();
            }
          }
          writer.flush();
          await()
              .atMost(PATIENCE)
              .until(() -> task.acknowledged.get() == rows); // With no further call from the task.
        });
    List<ConsumerRecord<String, String>> records = broker.read(topic, rows);
    assertThat(records)
        .hasSize(rows)
        .allMatch(
            record ->
                record.partition()
                    == BuiltInPartitioner.partitionForKey(record.key().getBytes(UTF_8), 3));
    records.stream()
        .collect(
            Collectors.groupingBy(
                ConsumerRecord::key,
                Collectors.mapping(record -> Integer.valueOf(record.value()), Collectors.toList())))
        .values()
        .forEach(ofKey -> assertThat(ofKey).isSorted().doesNotHaveDuplicates());
  }

  @Test
  void sendsALoneRowWhileInputNeverPauses() {
    withWriter(
        sink("topic", broker.newTopic("busy", 1)),
        writer -> {
          task.write(writer, "key", "value");
          await().pollInSameThread().atMost(PATIENCE).until(writer::flushIfDue);
          await().atMost(PATIENCE).until(() -> task.acknowledged.get() == 1);
        });
  }

  @Test
  void spreadsRowsWithoutAKeyOverNewPartitionsToo() {
    String topic = broker.newTopic("keyless", 2);
    withWriter(
        sink("topic", topic, "kafka.metadata.max.age.ms", "100"),
        writer -> {
          broker.growTopic(topic, 3);
          await()
              .atMost(PATIENCE)
              .until(
                  () -> {
                    for (int index = 0; index < 6; index++) {
                      task.write(writer, null, "value");
                      writer.barrier(index).join();
                    }
                    return broker.readAll(topic).stream()
                            .map(ConsumerRecord::partition)
                            .distinct()
                            .count()
                        == 3;
                  });
        });
  }

  @Test
  void learnsOfNewPartitionsWhileItHasNothingToSend() {
    String topic = broker.newTopic("idle", 1);
    AtomicInteger partitions = new AtomicInteger(1);
    withWriter(
        sink("topic", topic, "kafka.metadata.max.age.ms", "100"),
        writer ->
            // Each try adds a partition, so what the last one's rows brought to light is no help.
            await()
                .atMost(PATIENCE)
                .pollInSameThread()
                .until(
                    () -> {
                      task.write(writer, "first", "value");
                      writer.barrier(0).join();
                      int newest = partitions.getAndIncrement();
                      broker.growTopic(topic, newest + 1);
                      Thread.sleep(1_000);
                      IntStream.range(0, 200)
                          .forEach(key -> task.write(writer, "key-" + key, "value"));
                      writer.barrier(1).join();
                      return broker.readAll(topic).stream()
                          .anyMatch(record -> record.partition() == newest);
                    }));
  }

  @Test
  void splitsWhatTheBrokerFindsTooLargeAndSetsAsideOnlyTheRecordToBlame() {
    String topic = broker.newTopic("split", 1);
    withWriter(
        sink("topic", topic),
        writer -> {
          lowerLimit(topic); // After the writer has read it.
          for (int index = 0; index < 200; index++) {
            task.write(writer, Integer.toString(index), "x".repeat(index == 77 ? 5_000 : 50));
          }
          assertThat(writer.barrier(1)).succeedsWithin(PATIENCE);
        });
    assertThat(task.deadLetters)
        .singleElement()
        .asString()
        .contains("KAFKA_RECORD_TOO_LARGE", "5002 bytes", "offset 77");
    assertThat(broker.readAll(topic))
        .extracting(record -> Integer.valueOf(record.key()))
        .isEqualTo(IntStream.range(0, 200).filter(index -> index != 77).boxed().toList());
  }

  @Test
  void namesTheRecordThatTheBrokerRejects() {
    broker.createTopic("direct-compacted", 1, Map.of("cleanup.policy", "compact"));
    withWriter(
        sink("topic", "direct-compacted"),
        writer -> {
          Stream.of("a", "b", null, "d").forEach(key -> task.write(writer, key, "value"));
          assertThat(writer.barrier(1))
              .failsWithin(PATIENCE)
              .withThrowableThat()
              .withMessageContainingAll("KAFKA_RECORD_REJECTED", "offset 2");
        });
  }

  @ParameterizedTest
  @CsvSource({"direct", "stock"})
  void refusesADeliveryTimeoutThatOneRequestCouldOutlast(String client) {
    Sink sink =
        Connectors.sink(
            "kafka",
            Reading.settings(
                "topic",
                broker.newTopic("hasty", 1),
                ClientChoice.KEY,
                client,
                "kafka.delivery.timeout.ms",
                "5000"));
    assertThatThrownBy(() -> withWriter(sink, writer -> {}))
        .hasMessageContainingAll("KAFKA_INVALID_CLIENT_SETTINGS", "linger.ms + request.timeout.ms");
  }

  @Test
  void allocatesNothingForARow() {
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    StructType schema = SCHEMA.add("topic", STRING);
    Row[] rows =
        Stream.of("left", "right")
            .map(name -> JavaValues.toRow(List.of("k", "v", broker.newTopic(name, 1)), schema))
            .toArray(Row[]::new);
    int count = 10_000;
    long least = Long.MAX_VALUE;
    try (SinkRun run = sink().start(new SinkInput("flow", schema, List.of(), ZoneOffset.UTC));
        SinkWriter writer = run.openWriter(0, task)) {
      for (int round = 0; round < 4; round++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int index = 0; index < count; index++) {
          writer.write(rows[index % 2]);
        }
        least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        assertThat(writer.barrier(round)).succeedsWithin(PATIENCE);
      }
    }
    assertThat(least).isLessThan(count);
  }

  @ParameterizedTest
  @CsvSource({
    "millrace.delivery,exactly-once,transactions",
    "kafka.partitioner.class,org.apache.kafka.clients.producer.RoundRobinPartitioner,partitioner.class",
    "kafka.interceptor.classes,com.example.Audit,interceptor.classes",
    "kafka.partitioner.rack.aware,true,rack.aware"
  })
  void leavesToTheStockProducerWhatOnlyThatCanDo(String option, String value, String reason) {
    assertThat(
            Connectors.sink(
                    "kafka",
                    Reading.settings("topic", "any", ClientChoice.KEY, "auto", option, value))
                .note()
                .orElseThrow())
        .contains("stock Kafka client", reason);
  }

  private void lowerLimit(String topic) {
    AlterConfigOp lower =
        new AlterConfigOp(new ConfigEntry("max.message.bytes", "2000"), AlterConfigOp.OpType.SET);
    assertThat(
            broker
                .admin()
                .incrementalAlterConfigs(
                    Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), List.of(lower)))
                .all())
        .succeedsWithin(PATIENCE);
    try (Topics topics = new Topics(ClientSettings.of(Reading.settings().options()))) {
      await()
          .atMost(PATIENCE)
          .until(() -> topics.maxMessageBytes(topic).equals(Optional.of(2_000)));
    }
    // The broker applies changes in order, so the log has the setting once a later topic can be
    // written.
    broker.newTopic("later", 1);
  }

  private static Sink sink(String... options) {
    return Connectors.sink(
        "kafka",
        Reading.settings(
            Stream.concat(Stream.of(ClientChoice.KEY, "direct"), Stream.of(options))
                .toArray(String[]::new)));
  }

  private void withWriter(Sink sink, java.util.function.Consumer<SinkWriter> use) {
    try (SinkRun run = sink.start(new SinkInput("flow", SCHEMA, List.of(), ZoneOffset.UTC));
        SinkWriter writer = run.openWriter(0, task)) {
      use.accept(writer);
    }
  }

  private static final class Task implements WriterContext {
    final AtomicInteger acknowledged = new AtomicInteger();
    final List<MillraceException> deadLetters = new CopyOnWriteArrayList<>();
    private final Origin origin = new Origin();
    private long offset;

    void write(SinkWriter writer, @Nullable String key, String value) {
      origin.set(0, offset, offset / 7, 0);
      offset++;
      writer.write(JavaValues.toRow(Arrays.asList(key, value), SCHEMA));
    }

    @Override
    public Origin origin() {
      return origin;
    }

    @Override
    public String describe(int split, long at) {
      return "offset " + at;
    }

    @Override
    public void acknowledged(long producedMicros, int rows) {
      acknowledged.addAndGet(rows);
    }

    @Override
    public boolean deadLetterOutput(int split, long at, MillraceException fault) {
      return deadLetters.add(fault);
    }

    /** The tests hear the same from their barriers. */
    @Override
    public void fail(RuntimeException fault) {}
  }
}
