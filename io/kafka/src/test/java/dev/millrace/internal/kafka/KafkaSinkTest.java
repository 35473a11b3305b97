package dev.millrace.internal.kafka;

import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.BINARY;
import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.broker.junit.OnBothClients;
import dev.millrace.internal.io.Connectors;
import dev.millrace.internal.io.Sink;
import dev.millrace.internal.io.SinkInput;
import dev.millrace.internal.io.SinkRun;
import dev.millrace.internal.io.SinkWriter;
import dev.millrace.internal.io.Source;
import dev.millrace.internal.io.TransientFault;
import dev.millrace.internal.io.WriterContext;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.StructType;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

@OnBothClients
class KafkaSinkTest {
  private static final StructType VALUE = StructType.EMPTY.add("value", STRING);
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private final LocalBroker broker = LocalBroker.shared();
  private final List<RuntimeException> faults = new CopyOnWriteArrayList<>();
  private final AtomicInteger acknowledged = new AtomicInteger();

  @Test
  void writesSparksColumnsAndIgnoresOthers() {
    String topic = broker.newTopic("columns", 2);
    StructType schema =
        VALUE
            .add("KEY", BINARY)
            .add("topic", STRING)
            .add("partition", INT)
            .add("other", INT)
            .add(
                "headers", new ArrayType(StructType.EMPTY.add("key", STRING).add("value", BINARY)));
    write(
        sink(),
        schema,
        List.of(),
        List.of(
            Arrays.asList(
                "v", new byte[] {'k'}, topic, 1, 5, List.of(List.of("h", new byte[] {7}))),
            Arrays.asList(null, null, topic, 1, 5, null)));

    List<ConsumerRecord<String, String>> records = broker.readAll(topic);
    assertThat(records)
        .extracting(ConsumerRecord::key, ConsumerRecord::value, ConsumerRecord::partition)
        .containsExactly(tuple("k", "v", 1), tuple(null, null, 1));
    assertThat(records.get(0).headers().lastHeader("h").value()).containsExactly(7);
    assertThat(acknowledged).hasValue(2);
    assertThatThrownBy(
            () ->
                write(
                    sink(),
                    schema,
                    List.of(),
                    List.of(Arrays.asList("v", null, topic, 2, 5, null))))
        .hasMessageContaining("are 0 to 1");
  }

  @Test
  void withoutAValueWritesJsonKeyedByTheGroup() {
    String topic = broker.newTopic("json", 1);
    StructType schema = StructType.EMPTY.add("card", STRING).add("partition", BIGINT);
    for (List<Integer> key : List.of(List.of(0), List.of(1), List.of(0, 1), List.<Integer>of())) {
      write(sink("topic", topic), schema, key, List.of(List.of("c7", 3L)));
    }
    String json = "{\"card\":\"c7\",\"partition\":3}";
    assertThat(broker.readAll(topic))
        .allMatch(record -> record.value().equals(json))
        .extracting(ConsumerRecord::key)
        .containsExactly("c7", "3", json, null);
  }

  @Test
  void refusesRowsAndTopicsThatCannotBeWritten() {
    assertThatThrownBy(
            () -> sink("topic", "t").validate(input(StructType.EMPTY.add("value", INT), List.of())))
        .hasMessageContaining("STRING or BINARY");
    assertThatThrownBy(() -> sink().validate(input(VALUE, List.of())))
        .hasMessageContaining("Add the option `topic`");
    assertThatThrownBy(() -> sink("topic", "absent").start(input(VALUE, List.of())))
        .hasMessageContaining("no topic `absent`");
  }

  @Test
  void anOversizeRecordFailsEveryLaterBarrier() {
    String topic = broker.newTopic("oversize", 1);
    try (SinkRun run = sink("topic", topic).start(input(VALUE, List.of()));
        SinkWriter writer = run.openWriter(0, new Task())) {
      writer.write(JavaValues.toRow(List.of("first"), VALUE));
      assertThat(writer.barrier(1)).succeedsWithin(PATIENCE);
      writer.write(JavaValues.toRow(List.of("x".repeat(2_000_000)), VALUE));
      writer.write(JavaValues.toRow(List.of("third"), VALUE));
      assertThat(writer.barrier(2)).isCompletedExceptionally();
      assertThat(writer.barrier(3)).isCompletedExceptionally();
    }
    assertThat(faults)
        .singleElement()
        .isNotInstanceOf(TransientFault.class)
        .asString()
        .contains("2000000 bytes", "1048588", "offset 42");
  }

  @Test
  void anOutageFailsTheLastRecordsBarrierAndIsNamedAtTheNextStart() {
    try (LocalBroker own = LocalBroker.start()) {
      Sink sink =
          sink(
              "topic",
              own.newTopic("outage", 1),
              "kafka.bootstrap.servers",
              own.bootstrapServers(),
              "kafka.request.timeout.ms",
              "2000",
              "kafka.delivery.timeout.ms",
              "3000",
              "kafka.max.block.ms",
              "3000");
      try (SinkRun run = sink.start(input(VALUE, List.of()));
          SinkWriter writer = run.openWriter(0, new Task())) {
        writer.write(JavaValues.toRow(List.of("first"), VALUE));
        assertThat(writer.barrier(1)).succeedsWithin(PATIENCE);
        own.stop();
        writer.write(JavaValues.toRow(List.of("last"), VALUE));
        assertThat(writer.barrier(2))
            .failsWithin(PATIENCE)
            .withThrowableThat()
            .withCauseInstanceOf(TransientFault.class);
      }
      Source source =
          Reading.source(
              "subscribe",
              "any",
              "kafka.bootstrap.servers",
              own.bootstrapServers(),
              "kafka.default.api.timeout.ms",
              "300");
      assertThatThrownBy(source::taskCount)
          .isInstanceOf(TransientFault.class)
          .hasMessageContaining(own.bootstrapServers() + " cannot be reached");
    }
  }

  private static Sink sink(String... options) {
    return Connectors.sink("kafka", Reading.settings(options));
  }

  private static SinkInput input(StructType schema, List<Integer> key) {
    return new SinkInput("flow", schema, key, ZoneOffset.UTC);
  }

  private void write(Sink sink, StructType schema, List<Integer> key, List<List<?>> rows) {
    try (SinkRun run = sink.start(input(schema, key));
        SinkWriter writer = run.openWriter(0, new Task())) {
      rows.forEach(row -> writer.write(JavaValues.toRow(row, schema)));
      assertThat(writer.barrier(1)).succeedsWithin(PATIENCE);
    }
  }

  private final class Task implements WriterContext {
    @Override
    public Origin origin() {
      Origin origin = new Origin();
      origin.set(0, 42, 0, 0);
      return origin;
    }

    @Override
    public String describe(int split, long offset) {
      return "offset " + offset;
    }

    @Override
    public void acknowledged(long producedMicros, int rows) {
      acknowledged.addAndGet(rows);
    }

    @Override
    public void fail(RuntimeException fault) {
      faults.add(fault);
    }
  }
}
