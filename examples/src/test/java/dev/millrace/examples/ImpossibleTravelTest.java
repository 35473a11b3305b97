package dev.millrace.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Pipeline;
import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.broker.junit.OnBothClients;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnBothClients
class ImpossibleTravelTest {
  private static final LocalBroker BROKER = LocalBroker.shared();
  private static final String LONDON = "\"latitude\":51.5074,\"longitude\":-0.1278";
  private static final String PARIS = "\"latitude\":48.8566,\"longitude\":2.3522";

  @TempDir Path storage;

  @Test
  void alertsOnlyOnTheCardThatWasTooFastAlsoAfterARestart() throws InterruptedException {
    BROKER.resetTopic("card_uses", 1);
    BROKER.resetTopic("travel_alerts", 1);
    run(use("fast", LONDON, "10:00"), use("slow", LONDON, "10:00"), "not JSON");
    run(use("fast", PARIS, "10:05"), use("slow", PARIS, "13:00"), use("fast", PARIS, "10:05"));
    assertThat(BROKER.readAll("travel_alerts"))
        .extracting(record -> record.value())
        .containsExactly("{\"card\":\"fast\",\"km\":344,\"minutes\":5}");
  }

  private static String use(String card, String place, String time) {
    return "{\"card\":\"%s\",%s,\"time\":\"2026-01-05T%s:00Z\"}".formatted(card, place, time);
  }

  private void run(String... records) throws InterruptedException {
    try (Pipeline pipeline = ImpossibleTravel.pipeline(BROKER.bootstrapServers(), storage)) {
      pipeline.start();
      for (String record : records) {
        BROKER.send("card_uses", "key", record);
      }
      pipeline.flows().get(0).processAllAvailable();
    }
  }
}
