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
 * Nine flows live through one outage of a broker, since it is slow to come back. The system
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

  private KafkaFlow exactlyOnce(LocalBroker from, LocalBroker to) {
    KafkaFlow flow = flow(from, to);
    flow.sink.put("millrace.delivery", "exactly-once");
    flow.conf.put("pipelines.trigger.interval", "500 milliseconds");
    return flow;
  }

  /** Gives the flow rows of about 1 KB, and a producer with room for a few hundred of them. */
  private static void narrow(KafkaFlow flow) {
    flow.sql =
        "SELECT repeat(max(id), 200) AS value FROM (SELECT offset, seen(CAST(value AS STRING)) AS id FROM events) GROUP BY offset";
    flow.sink.putAll(Map.of("kafka.buffer.memory", "262144", "kafka.max.block.ms", "120000"));
  }

  @Test
  void nothingIsLostAndAStalledSinkHoldsItsSourceBack() throws Exception {
    try (LocalBroker shaky = LocalBroker.start();
        KafkaFlow counting = flow(shaky, steady);
        KafkaFlow midway = flow(steady, shaky);
        KafkaFlow last = flow(steady, shaky);
        KafkaFlow stopped = flow(steady, shaky);
        KafkaFlow stalled = flow(steady, shaky);
        KafkaFlow onceWaiting = exactlyOnce(steady, shaky);
        KafkaFlow onceRestarting = exactlyOnce(steady, shaky);
        KafkaFlow onceCounting = exactlyOnce(shaky, shaky);
        KafkaFlow onceStalled = exactlyOnce(steady, shaky)) {
      counting.sql = "SELECT CAST(count(*) AS STRING) AS value FROM events GROUP BY key";
      narrow(stalled);
      narrow(onceStalled);
      onceRestarting.sink.putAll(IMPATIENT);
      // A count that is too high shows a replayed input, and a repeated one a replayed output.
      onceCounting.sql = counting.sql;
      List<KafkaFlow> copies = List.of(onceWaiting, onceRestarting);
      List<KafkaFlow> impatient = List.of(midway, last, stopped);
      for (KafkaFlow flow : impatient) {
        flow.conf.put("pipelines.trigger.interval", "500 milliseconds");
        flow.sink.putAll(IMPATIENT);
      }

      List<StreamingQuery> survivors = new ArrayList<>(List.of(counting.start(), stalled.start()));

      survivors.addAll(List.of(midway.start(), last.start()));
      stopped.start();
      survivors.addAll(
          List.of(
              onceWaiting.start(),
              onceRestarting.start(),
              onceCounting.start(),
              onceStalled.start()));
      shaky.send(onceCounting.records(ids(1, 250)));
      steady.send(onceStalled.records(ids(1, 1)));
      copies.forEach(flow -> steady.send(flow.records(ids(1, 250))));
      shaky.send(counting.records(ids(1, 500)));
      steady.send(stalled.records(ids(1, 1)));
      steady.send(midway.records(ids(1, 500)));
      steady.send(last.records(ids(1, 999)));
      steady.send(stopped.records(ids(1, 999)));
      stalled.written(1);
      midway.written(500);
      last.written(999);
      stopped.written(999);

      onceStalled.written(1);
      onceCounting.written(1);
      copies.forEach(flow -> flow.written(250));

      // These are in open transactions, or on their way there, when the broker goes.
      shaky.send(onceCounting.records(ids(251, 500)));
      copies.forEach(flow -> steady.send(flow.records(ids(251, 500))));
      shaky.stop();
      copies.forEach(flow -> steady.send(flow.records(ids(501, 750))));
      steady.send(onceStalled.records(ids(2, BACKLOG)));
      steady.send(midway.records(ids(501, 750)));
      steady.send(last.records(ids(1000, 1000)));
      steady.send(stopped.records(ids(1000, 1000)));
      steady.send(stalled.records(ids(2, BACKLOG)));
      await()
          .during(OUTAGE)
          .atMost(OUTAGE.plus(PATIENCE))
          .until(() -> survivors.stream().allMatch(StreamingQuery::isActive));
      assertThat(stalled.seen.get()).isBetween(2, BACKLOG * 3 / 4);
      assertThat(onceStalled.seen.get()).isLessThan(BACKLOG * 3 / 4);
      stopped.close();
      steady.send(midway.records(ids(751, 1000)));

      shaky.restart();

      shaky.send(counting.records(ids(501, 1000)));
      shaky.send(onceCounting.records(ids(501, 1000)));
      copies.forEach(flow -> steady.send(flow.records(ids(751, 1000))));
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
      assertNothingIsRepeated(copies, onceCounting, onceStalled);
      assertThat(survivors).allMatch(StreamingQuery::isActive);
    }
  }

  private static void assertNothingIsRepeated(
      List<KafkaFlow> copies, KafkaFlow onceCounting, KafkaFlow onceStalled) {
    for (KafkaFlow flow : copies) {
      await().atMost(PATIENCE).until(() -> flow.written().contains("1000"));
      assertThat(flow.written()).isEqualTo(ids(1, 1000));
    }
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(onceCounting.written()).endsWith("1000"));
    assertThat(onceCounting.written().stream().map(Integer::valueOf).toList())
        .isSorted()
        .doesNotHaveDuplicates();
    await().atMost(PATIENCE).until(() -> Set.copyOf(onceStalled.written()).size() == BACKLOG);
    assertThat(onceStalled.written().size()).isEqualTo(BACKLOG);
  }
}
