package dev.millrace.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Pipeline;
import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.broker.junit.OnBothClients;
import dev.millrace.internal.pipelinefile.PipelineFile;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the velocity rule against a real broker. */
@OnBothClients
class VelocityExampleTest {
  private static final LocalBroker BROKER = LocalBroker.shared();

  @Test
  void flagsThePaymentsThatPassALimitWithinTenMinutes(@TempDir Path storage) throws Exception {
    BROKER.resetTopic("card-payments", 1);
    BROKER.resetTopic("velocity-alerts", 1);
    try (Pipeline pipeline =
        PipelineFile.load(
            Path.of("pipelines", "velocity.yaml"),
            Map.of("BROKERS", BROKER.bootstrapServers(), "STORAGE", storage.toString()))) {
      pipeline.start();
      pay(1, "busy", 5, "10:00");
      pay(2, "large", 900, "10:00");
      pay(3, "busy", 5, "10:01");
      pay(4, "busy", 5, "10:02");
      pay(5, "busy", 5, "10:10");
      pay(6, "large", 900, "10:11");
      pay(7, "large", 200, "10:12");
      pay(8, "busy", 5, "10:13");
      pipeline.flows().get(0).processAllAvailable();
    }
    assertThat(BROKER.readAll("velocity-alerts").stream().map(record -> record.value()))
        .containsExactlyInAnyOrder(
            "{\"id\":5,\"card\":\"busy\",\"payments\":4,\"spent\":20.00}",
            "{\"id\":7,\"card\":\"large\",\"payments\":2,\"spent\":1100.00}");
  }

  private static void pay(int id, String card, int amount, String time) {
    BROKER.send(
        "card-payments",
        card,
        "{\"id\":%d,\"card\":\"%s\",\"amount\":%d,\"time\":\"2024-05-01T%s:00Z\"}"
            .formatted(id, card, amount, time));
  }
}
