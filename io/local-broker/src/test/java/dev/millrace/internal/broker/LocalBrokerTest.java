package dev.millrace.internal.broker;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class LocalBrokerTest {
  @Test
  void keepsItsRecordsAndItsAddressAcrossARestart() {
    try (LocalBroker broker = LocalBroker.start()) {
      String address = broker.bootstrapServers();
      String topic = broker.newTopic("events", 2);
      broker.send(topic, "key", "before");

      broker.restart();
      broker.send(topic, "key", null);

      assertThat(broker.bootstrapServers()).isEqualTo(address).startsWith("127.0.0.1:");
      assertThat(broker.readAll(topic))
          .extracting(ConsumerRecord::value)
          .containsExactly("before", null);
    }
  }
}
