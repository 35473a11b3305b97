package dev.millrace.internal.kafka.sink;

import dev.millrace.internal.io.CommittingRun;
import dev.millrace.internal.io.SinkRun;
import dev.millrace.internal.io.SinkWriter;
import dev.millrace.internal.io.WriterContext;
import dev.millrace.internal.kafka.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * One transaction for each checkpoint holds the rows of all tasks, and the checkpoint's id as a
 * group's offset. Two producers take turns.
 */
final class TransactionalRun implements CommittingRun {
  private final TransactionSettings settings;
  private final Destinations destinations;
  private final Supplier<RecordEncoder> encoders;
  private final ConsumerGroupMetadata group;
  private final List<TransactionalProducer> producers = new ArrayList<>();
  private final List<SinkRun> runs = new ArrayList<>();

  /** Whose transaction is committed next. */
  private int turn;

  TransactionalRun(
      TransactionSettings settings, Destinations destinations, Supplier<RecordEncoder> encoders) {
    this.settings = settings;
    this.destinations = destinations;
    this.encoders = encoders;
    this.group = groupOf(settings);
    destinations.check(settings.commitTopic());
  }

  @Override
  public OptionalLong lastCommit() {
    try (Topics topics = new Topics(settings.client())) {
      // Ids only grow, so the largest is the last, also if the topic has changed.
      return topics.committed(settings.group(), !producers.isEmpty()).stream()
          .mapToLong(Long::longValue)
          .max();
    }
  }

  @Override
  public void takeOver() {
    for (int index = 0; index < 2; index++) {
      TransactionalProducer producer = new TransactionalProducer(settings, index);
      producers.add(producer);
      runs.add(
          new ProducerRun(
              settings.client(),
              destinations,
              new ProducerWriter.Sharing(
                  "the transactions of " + settings.client().owner(),
                  producer,
                  destinations,
                  encoders)));
      producer.takeOver();
    }
  }

  @Override
  public SinkWriter openWriter(int taskIndex, WriterContext context) {
    return new AlternatingWriter(
        runs.get(turn).openWriter(taskIndex, context),
        runs.get(1 - turn).openWriter(taskIndex, context));
  }

  @Override
  public void commit(long checkpointId) {
    producers.get(turn).commit(checkpointId, group);
    turn = 1 - turn;
  }

  @Override
  public void close() {
    runs.forEach(SinkRun::close);
    destinations.close();
  }

  /** Only a consumer may make this. It joins nothing, and does not connect. */
  private static ConsumerGroupMetadata groupOf(TransactionSettings settings) {
    Map<String, Object> given = settings.client().forConsumer();
    given.put("group.id", settings.group());
    try (KafkaConsumer<byte[], byte[]> consumer =
        settings
            .client()
            .open(
                () ->
                    new KafkaConsumer<>(
                        given, new ByteArrayDeserializer(), new ByteArrayDeserializer()))) {
      return consumer.groupMetadata();
    }
  }
}
