package dev.millrace.internal.launcher;

import static dev.millrace.internal.launcher.KafkaFlow.PATIENCE;
import static dev.millrace.internal.launcher.KafkaFlow.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.streaming.StreamingQuery;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Five flows live through one outage of a broker, since it is slow to come back. The system
 * property {@code outageSeconds} makes the outage longer.
 */
class KafkaOutageTest {
  private static final Duration OUTAGE = Duration.ofSeconds(Long.getLong("outageSeconds", 4));
  private static final Map<String, String> IMPATIENT =
      Map.of(
          "kafka.request.timeout.ms",
          "1500",
          "kafka.delivery.timeout.ms",
          "2000",
          "kafka.max.block.ms",
          "2000",
          "kafka.default.api.timeout.ms",
          "2000");
  private static final int BACKLOG = 20_000;

  private final LocalBroker steady = LocalBroker.shared();
  @TempDir Path folder;

  private KafkaFlow flow(LocalBroker from, LocalBroker to) {
    return new KafkaFlow(folder, from, Map.of(), to, Map.of());
  }

  @Test
  void nothingIsLostAndAStalledSinkHoldsItsSourceBack() throws Exception {
    try (LocalBroker shaky = LocalBroker.start();
        KafkaFlow counting = flow(shaky, steady);
        KafkaFlow midway = flow(steady, shaky);
        KafkaFlow last = flow(steady, shaky);
        KafkaFlow stopped = flow(steady, shaky);
        KafkaFlow stalled = flow(steady, shaky)) {
      counting.sql = "SELECT CAST(count(*) AS STRING) AS value FROM events GROUP BY key";
      stalled.sql =
          "SELECT repeat(max(id), 200) AS value FROM (SELECT offset, seen(CAST(value AS STRING)) AS id FROM events) GROUP BY offset";
      stalled.sink.putAll(Map.of("kafka.buffer.memory", "262144", "kafka.max.block.ms", "120000"));
      List<KafkaFlow> impatient = List.of(midway, last, stopped);
      for (KafkaFlow flow : impatient) {
        flow.conf.put("pipelines.trigger.interval", "500 milliseconds");
        flow.sink.putAll(IMPATIENT);
      }

      List<StreamingQuery> survivors = new ArrayList<>(List.of(counting.start(), stalled.start()));

      survivors.addAll(List.of(midway.start(), last.start()));
      stopped.start();
      shaky.send(counting.records(ids(1, 500)));
      steady.send(stalled.records(ids(1, 1)));
      steady.send(midway.records(ids(1, 500)));
      steady.send(last.records(ids(1, 999)));
      steady.send(stopped.records(ids(1, 999)));
      stalled.written(1);
      midway.written(500);
      last.written(999);
      stopped.written(999);

      shaky.stop();
      steady.send(midway.records(ids(501, 750)));
      steady.send(last.records(ids(1000, 1000)));
      steady.send(stopped.records(ids(1000, 1000)));
      steady.send(stalled.records(ids(2, BACKLOG)));
      await()
          .during(OUTAGE)
          .atMost(OUTAGE.plus(PATIENCE))
          .until(() -> survivors.stream().allMatch(StreamingQuery::isActive));
      assertThat(stalled.seen.get()).isBetween(2, BACKLOG * 3 / 4);
      stopped.close();
      steady.send(midway.records(ids(751, 1000)));

      shaky.restart();

      shaky.send(counting.records(ids(501, 1000)));
      stopped.sink.keySet().removeAll(IMPATIENT.keySet());
      stopped.runToTheEnd();
      for (KafkaFlow flow : impatient) {
        await()
            .atMost(PATIENCE)
            .untilAsserted(
                () -> assertThat(Set.copyOf(flow.written())).isEqualTo(Set.copyOf(ids(1, 1000))));
      }
      await().atMost(PATIENCE).untilAsserted(() -> assertThat(counting.written()).endsWith("1000"));
      await().atMost(PATIENCE).until(() -> Set.copyOf(stalled.written()).size() == BACKLOG);
      assertThat(survivors).allMatch(StreamingQuery::isActive);
    }
  }
}
