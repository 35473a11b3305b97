package dev.millrace.internal.kafka.direct.produce;

import static org.awaitility.Awaitility.await;

import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.kafka.direct.Brokers;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.memory.MemoryPool;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("kafka")
class ActiveTopicsTest {
  @Test
  void asksAboutAnIdleTopicOnlyIfItWasWrittenLast() {
    LocalBroker broker = LocalBroker.shared();
    String old = broker.newTopic("old", 1);
    String recent = broker.newTopic("recent", 1);
    ProducerConfig config =
        new ProducerConfig(
            Map.of(
                "bootstrap.servers",
                broker.bootstrapServers(),
                "metadata.max.age.ms",
                "10",
                "key.serializer",
                ByteArraySerializer.class,
                "value.serializer",
                ByteArraySerializer.class));
    try (Brokers brokers = new Brokers(config, 1, /* createTopics= */ false, MemoryPool.NONE)) {
      ActiveTopics active = new ActiveTopics(brokers, 100);
      active.use(recent, 0);
      active.use(old, 0);
      active.use(recent, 1);
      active.dropIdle(100);
      awaitKnown(brokers, old, recent);

      active.dropIdle(1_000);
      awaitKnown(brokers, recent);

      active.use(old, 1_000);
      awaitKnown(brokers, old, recent);
    }
  }

  private static void awaitKnown(Brokers brokers, String... topics) {
    await()
        .atMost(Duration.ofSeconds(30))
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .until(
            () -> {
              brokers.network().poll(10, System.currentTimeMillis());
              return brokers.metadata().fetch().topics().equals(Set.of(topics));
            });
  }
}
