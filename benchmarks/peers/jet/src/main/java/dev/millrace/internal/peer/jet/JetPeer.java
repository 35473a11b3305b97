package dev.millrace.internal.peer.jet;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.SerializerConfig;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.kafka.KafkaSinks;
import com.hazelcast.jet.kafka.KafkaSources;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.StreamSourceStage;
import com.hazelcast.jet.pipeline.StreamStage;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.StreamSerializer;
import dev.millrace.internal.peer.common.Output;
import dev.millrace.internal.peer.common.Payment;
import dev.millrace.internal.peer.common.Totals;
import dev.millrace.internal.peer.common.Trial;
import dev.millrace.internal.peer.common.Workload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/** One embedded member, with at-least-once snapshots, which Jet keeps in memory. */
public final class JetPeer {
  private JetPeer() {}

  public static void main(String[] arguments) {
    Properties consumer = Trial.consumer();
    consumer.setProperty("auto.offset.reset", "earliest");
    consumer.setProperty("key.deserializer", ByteBufferDeserializer.class.getName()); // No copy.
    consumer.setProperty("value.deserializer", ByteArrayDeserializer.class.getName());
    Properties producer = Trial.producer();
    producer.setProperty("key.serializer", ByteArraySerializer.class.getName());
    producer.setProperty("value.serializer", ByteArraySerializer.class.getName());

    Pipeline pipeline = Pipeline.create();
    StreamSourceStage<Payment> source =
        pipeline.readFrom(
            KafkaSources.<ByteBuffer, byte[], Payment>kafka(
                consumer, record -> Payment.parse(record.value()), Trial.INPUT_TOPIC));
    StreamStage<Payment> payments =
        Trial.WORKLOAD.windowMillis() == 0
            ? source.withoutTimestamps()
            : source.withTimestamps(payment -> payment.eventMillis, Workload.DELAY_MILLIS);
    Queries.of(payments.setLocalParallelism(1))
        .writeTo(
            KafkaSinks.<Output, byte[], byte[]>kafka(
                producer, Trial.OUTPUT_TOPIC, output -> output.key, output -> output.value))
        .setLocalParallelism(1);

    JobConfig job =
        new JobConfig()
            .setProcessingGuarantee(ProcessingGuarantee.AT_LEAST_ONCE)
            .setSnapshotIntervalMillis(Trial.CHECKPOINT_MILLIS);
    Hazelcast.newHazelcastInstance(settings()).getJet().newJob(pipeline, job).join();
  }

  private static Config settings() {
    Config settings =
        new Config()
            .setProperty("hazelcast.phone.home.enabled", "false")
            .setProperty("hazelcast.socket.bind.any", "false")
            .setProperty("hazelcast.local.localAddress", Trial.LOOPBACK)
            .setProperty("hazelcast.logging.type", "slf4j");
    // Jet's threads poll their queues. For a drain they sleep longer, and the queues hold more.
    for (String threads : List.of("cooperative", "noncooperative")) {
      String idle = "hazelcast.jet.idle." + threads;
      settings.setProperty(idle + ".min.microseconds", Trial.DRAIN ? "1000" : "25");
      settings.setProperty(idle + ".max.microseconds", Trial.DRAIN ? "2000" : "100");
    }
    settings
        .getJetConfig()
        .setEnabled(true)
        .setCooperativeThreadCount(1)
        .getDefaultEdgeConfig()
        .setQueueSize(Trial.DRAIN ? 16_384 : 1_024);
    settings
        .getSerializationConfig()
        .addSerializerConfig(
            new SerializerConfig()
                .setTypeClass(Totals.class)
                .setImplementation(new TotalsSerializer()));

    settings
        .getNetworkConfig()
        .setPort(0)
        .getInterfaces()
        .setEnabled(true)
        .addInterface(Trial.LOOPBACK);
    JoinConfig join = settings.getNetworkConfig().getJoin();
    join.getAutoDetectionConfig().setEnabled(false);
    join.getMulticastConfig().setEnabled(false);
    join.getTcpIpConfig().setEnabled(false);
    return settings;
  }

  private static final class TotalsSerializer implements StreamSerializer<Totals> {
    @Override
    public int getTypeId() {
      return 1;
    }

    @Override
    public void write(ObjectDataOutput output, Totals totals) throws IOException {
      totals.writeTo(output);
    }

    @Override
    public Totals read(ObjectDataInput input) throws IOException {
      Totals totals = new Totals();
      totals.readFrom(input);
      return totals;
    }
  }
}
