package dev.millrace.internal.peer.flink;

import dev.millrace.internal.peer.common.Output;
import dev.millrace.internal.peer.common.Payment;
import dev.millrace.internal.peer.common.Trial;
import dev.millrace.internal.peer.common.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A local cluster with one slot, heap state and at-least-once checkpoints to files. */
public final class FlinkPeer {
  private FlinkPeer() {}

  public static void main(String[] arguments) throws Exception {
    StreamExecutionEnvironment flink =
        StreamExecutionEnvironment.createLocalEnvironment(1, settings());
    Queries.of(flink.fromSource(source(), watermarks(), "payments")).sinkTo(sink());
    flink.execute();
  }

  private static Configuration settings() {
    Configuration settings = new Configuration();
    settings.setString("pipeline.object-reuse", "true");
    settings.setString("pipeline.generic-types", "false"); // Fails where Kryo would slow it down.
    settings.setString("execution.checkpointing.interval", Trial.CHECKPOINT_MILLIS + " ms");
    settings.setString("execution.checkpointing.mode", "AT_LEAST_ONCE");
    settings.setString(
        "execution.checkpointing.dir",
        Path.of(Trial.STATE_FOLDER, "checkpoints").toUri().toString());
    settings.setString("restart-strategy.type", "none");
    settings.setString("rest.bind-port", "0");
    for (String key :
        List.of(
            "rest.address",
            "rest.bind-address",
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "taskmanager.host",
            "taskmanager.bind-host")) {
      settings.setString(key, Trial.LOOPBACK);
    }
    return settings;
  }

  private static KafkaSource<Payment> source() {
    return KafkaSource.<Payment>builder()
        .setProperties(Trial.consumer())
        .setProperty("register.consumer.metrics", "false")
        .setProperty("commit.offsets.on.checkpoint", "false")
        .setTopics(Trial.INPUT_TOPIC)
        .setStartingOffsets(OffsetsInitializer.earliest())
        .setValueOnlyDeserializer(new Parser())
        .build();
  }

  private static WatermarkStrategy<Payment> watermarks() {
    return Trial.WORKLOAD.windowMillis() == 0
        ? WatermarkStrategy.noWatermarks()
        : WatermarkStrategy.<Payment>forBoundedOutOfOrderness(
                Duration.ofMillis(Workload.DELAY_MILLIS))
            .withTimestampAssigner((payment, sentMillis) -> payment.eventMillis);
  }

  private static KafkaSink<Output> sink() {
    return KafkaSink.<Output>builder()
        .setKafkaProducerConfig(Trial.producer())
        .setProperty("register.producer.metrics", "false")
        .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
        .setRecordSerializer(
            (output, context, timestamp) ->
                new ProducerRecord<>(Trial.OUTPUT_TOPIC, output.key, output.value))
        .build();
  }

  private static final class Parser extends AbstractDeserializationSchema<Payment> {
    @Override
    public Payment deserialize(byte[] json) {
      return Payment.parse(json);
    }
  }
}
