package dev.millrace.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.DataFrame;
import dev.millrace.FlowDriver;
import dev.millrace.Session;
import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.broker.junit.OnBothClients;
import dev.millrace.internal.broker.junit.TestedClient;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** A block list in a compacted topic of a real broker. */
@OnBothClients
class KafkaTableTest {
  private static final LocalBroker BROKER = LocalBroker.shared();

  private final Session session = Session.builder().build();

  @Test
  void isReadToItsEndAndThenFollowed() {
    String topic = "blocked-" + TestedClient.current().value();
    BROKER.createTopic(topic, 3, Map.of("cleanup.policy", "compact"));
    BROKER.send(
        IntStream.range(0, 20_000)
            .mapToObj(i -> new ProducerRecord<>(topic, "card" + i, "stolen"))
            .toList());
    BROKER.send(topic, "card1", null);
    BROKER.send(topic, "card2", "lost");
    try (FlowDriver driver = FlowDriver.of(reasons(topic)).start()) {
      assertThat(Stream.of("card1", "card2", "card19999", "new").map(card -> reason(driver, card)))
          .containsExactly("none", "lost", "stolen", "none");

      BROKER.send(topic, "new", "");
      BROKER.send(topic, "card2", null);
      await()
          .until(() -> reason(driver, "new").isEmpty() && reason(driver, "card2").equals("none"));

      driver.checkpoint().restore();
      assertThat(Stream.of("card2", "card3").map(card -> reason(driver, card)))
          .containsExactly("none", "stolen");
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().equals("millrace-table-refresh"));
  }

  @Test
  void mayStartEmpty() {
    String topic = BROKER.newTopic("empty", 2);
    try (FlowDriver driver = FlowDriver.of(reasons(topic)).start()) {
      assertThat(reason(driver, "card")).isEqualTo("none");
      BROKER.send(topic, null, "has no key");
      BROKER.send(topic, "card", "lost");
      await().until(() -> reason(driver, "card").equals("lost"));
    }
  }

  @Test
  void mustExist() {
    assertThatThrownBy(() -> FlowDriver.of(reasons("absent")).start())
        .hasMessageContaining("has no topic `absent`");
  }

  private DataFrame reasons(String topic) {
    session
        .read()
        .format("kafka")
        .option("kafka.bootstrap.servers", BROKER.bootstrapServers())
        .option("subscribe", topic)
        .load()
        .createOrReplaceTempView("blocked");
    session
        .readStream()
        .format("memory")
        .name("payments")
        .schema("card STRING")
        .load()
        .createOrReplaceTempView("payments");
    return session.sql(
        "SELECT coalesce(CAST(value AS STRING), 'none') FROM payments LEFT JOIN blocked ON card = CAST(key AS STRING)");
  }

  private static String reason(FlowDriver driver, String card) {
    List<dev.millrace.Row> output = driver.send("payments", card).output();
    return (String) output.get(output.size() - 1).values().get(0);
  }
}
