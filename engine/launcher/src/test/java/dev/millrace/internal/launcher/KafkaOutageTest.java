package dev.millrace.internal.launcher;

import static dev.millrace.internal.launcher.KafkaFlow.PATIENCE;
import static dev.millrace.internal.launcher.KafkaFlow.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.broker.junit.OpenedClients;
import dev.millrace.internal.broker.junit.TestedClient;
import dev.millrace.streaming.StreamingQuery;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Nine flows on each client live through one outage of a broker, since it is slow to come back. The
 * system property {@code outageSeconds} makes the outage longer.
 */
@Tag("kafka")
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
  @AutoClose private final LocalBroker shaky = LocalBroker.start();
  @TempDir Path folder;

  @Test
  void nothingIsLostAndAStalledSinkHoldsItsSourceBack() throws Exception {
    try (OpenedClients opened = new OpenedClients();
        Flows direct = new Flows(TestedClient.DIRECT);
        Flows stock = new Flows(TestedClient.STOCK)) {
      List<Flows> both = List.of(direct, stock);
      both.forEach(Flows::start);
      both.forEach(Flows::awaitOutput);
      both.forEach(Flows::openTransactions);

      shaky.stop();
      both.forEach(Flows::feedDuringTheOutage);
      await()
          .during(OUTAGE)
          .atMost(OUTAGE.plus(PATIENCE))
          .until(() -> both.stream().allMatch(Flows::survive));
      both.forEach(Flows::assertHeldBackAndStopOne);

      shaky.restart();
      for (Flows flows : both) {
        flows.feedTheRest();
      }
      for (Flows flows : both) {
        flows.assertNothingIsLost();
        flows.assertNothingIsRepeated();
        assertThat(flows.survivors).allMatch(StreamingQuery::isActive);
        flows.all.forEach(flow -> flow.assertRanOnItsClient(opened));
      }
    }
  }

  /** The flows on one client. */
  private final class Flows implements AutoCloseable {
    private final List<KafkaFlow> all = new ArrayList<>();
    private final List<StreamingQuery> survivors = new ArrayList<>();
    private final KafkaFlow counting = flow(shaky, steady);
    private final KafkaFlow midway = flow(steady, shaky);
    private final KafkaFlow last = flow(steady, shaky);
    private final KafkaFlow stopped = flow(steady, shaky);
    private final KafkaFlow stalled = flow(steady, shaky);
    private final KafkaFlow onceWaiting = exactlyOnce(steady, shaky);
    private final KafkaFlow onceRestarting = exactlyOnce(steady, shaky);
    private final KafkaFlow onceCounting = exactlyOnce(shaky, shaky);
    private final KafkaFlow onceStalled = exactlyOnce(steady, shaky);
    private final List<KafkaFlow> copies = List.of(onceWaiting, onceRestarting);
    private final List<KafkaFlow> impatient = List.of(midway, last, stopped);

    Flows(TestedClient client) {
      all.forEach(flow -> flow.on(client));
      counting.sql = "SELECT CAST(count(*) AS STRING) AS value FROM events GROUP BY key";
      narrow(stalled);
      narrow(onceStalled);
      onceRestarting.sink.putAll(IMPATIENT);
      // A count that is too high shows a replayed input, and a repeated one a replayed output.
      onceCounting.sql = counting.sql;
      for (KafkaFlow flow : impatient) {
        flow.conf.put("pipelines.trigger.interval", "500 milliseconds");
        flow.sink.putAll(IMPATIENT);
      }
    }

    private KafkaFlow flow(LocalBroker from, LocalBroker to) {
      KafkaFlow flow = new KafkaFlow(folder, from, Map.of(), to, Map.of());
      all.add(flow);
      return flow;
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

    void start() {
      all.stream().filter(flow -> flow != stopped).map(KafkaFlow::start).forEach(survivors::add);
      stopped.start();
      shaky.send(onceCounting.records(ids(1, 250)));
      steady.send(onceStalled.records(ids(1, 1)));
      copies.forEach(flow -> steady.send(flow.records(ids(1, 250))));
      shaky.send(counting.records(ids(1, 500)));
      steady.send(stalled.records(ids(1, 1)));
      steady.send(midway.records(ids(1, 500)));
      steady.send(last.records(ids(1, 999)));
      steady.send(stopped.records(ids(1, 999)));
    }

    void awaitOutput() {
      stalled.written(1);
      midway.written(500);
      last.written(999);
      stopped.written(999);
      onceStalled.written(1);
      onceCounting.written(1);
      copies.forEach(flow -> flow.written(250));
    }

    /** These are in open transactions, or on their way there, when the broker goes. */
    void openTransactions() {
      shaky.send(onceCounting.records(ids(251, 500)));
      copies.forEach(flow -> steady.send(flow.records(ids(251, 500))));
    }

    void feedDuringTheOutage() {
      copies.forEach(flow -> steady.send(flow.records(ids(501, 750))));
      steady.send(onceStalled.records(ids(2, BACKLOG)));
      steady.send(midway.records(ids(501, 750)));
      steady.send(last.records(ids(1000, 1000)));
      steady.send(stopped.records(ids(1000, 1000)));
      steady.send(stalled.records(ids(2, BACKLOG)));
    }

    boolean survive() {
      return survivors.stream().allMatch(StreamingQuery::isActive);
    }

    void assertHeldBackAndStopOne() {
      assertThat(stalled.seen.get()).as("%s", stalled).isBetween(2, BACKLOG * 3 / 4);
      assertThat(onceStalled.seen.get()).as("%s", onceStalled).isLessThan(BACKLOG * 3 / 4);
      stopped.close();
      steady.send(midway.records(ids(751, 1000)));
    }

    void feedTheRest() throws InterruptedException {
      shaky.send(counting.records(ids(501, 1000)));
      shaky.send(onceCounting.records(ids(501, 1000)));
      copies.forEach(flow -> steady.send(flow.records(ids(751, 1000))));
      stopped.sink.keySet().removeAll(IMPATIENT.keySet());
      stopped.runToTheEnd();
    }

    void assertNothingIsLost() {
      for (KafkaFlow flow : impatient) {
        await(flow.toString())
            .atMost(PATIENCE)
            .untilAsserted(
                () -> assertThat(Set.copyOf(flow.written())).isEqualTo(Set.copyOf(ids(1, 1000))));
      }
      await(counting.toString())
          .atMost(PATIENCE)
          .untilAsserted(() -> assertThat(counting.written()).endsWith("1000"));
      await(stalled.toString())
          .atMost(PATIENCE)
          .until(() -> Set.copyOf(stalled.written()).size() == BACKLOG);
    }

    void assertNothingIsRepeated() {
      for (KafkaFlow flow : copies) {
        await(flow.toString()).atMost(PATIENCE).until(() -> flow.written().contains("1000"));
        assertThat(flow.written()).as("%s", flow).isEqualTo(ids(1, 1000));
      }
      await(onceCounting.toString())
          .atMost(PATIENCE)
          .untilAsserted(() -> assertThat(onceCounting.written()).endsWith("1000"));
      assertThat(onceCounting.written().stream().map(Integer::valueOf).toList())
          .isSorted()
          .doesNotHaveDuplicates();
      await(onceStalled.toString())
          .atMost(PATIENCE)
          .until(() -> Set.copyOf(onceStalled.written()).size() == BACKLOG);
      assertThat(onceStalled.written().size()).isEqualTo(BACKLOG);
    }

    @Override
    public void close() {
      all.forEach(KafkaFlow::close);
    }
  }
}
