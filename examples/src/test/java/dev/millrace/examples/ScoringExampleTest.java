package dev.millrace.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Pipeline;
import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.broker.junit.OnBothClients;
import dev.millrace.internal.pipelinefile.PipelineFile;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the pandas example against a real broker and a real Python. */
@Tag("external")
@OnBothClients
class ScoringExampleTest {
  private static final LocalBroker BROKER = LocalBroker.shared();

  @Test
  void onlyRiskyPaymentsAreWritten(@TempDir Path storage) throws InterruptedException {
    BROKER.resetTopic("authorizations", 1);
    BROKER.resetTopic("risky", 1);
    try (Pipeline pipeline =
        PipelineFile.load(
            Path.of("pipelines/scoring.yaml"),
            Map.of("BROKERS", BROKER.bootstrapServers(), "STORAGE", storage.toString()))) {
      pipeline.start();
      BROKER.send("authorizations", null, "{\"card\":\"a\",\"amount\":20,\"distance_km\":3}");
      BROKER.send("authorizations", null, "{\"card\":\"b\",\"amount\":2500,\"distance_km\":4000}");
      BROKER.send("authorizations", null, "{\"card\":\"c\",\"amount\":9000}");
      pipeline.flows().get(0).processAllAvailable();
    }
    assertThat(BROKER.readAll("risky"))
        .map(record -> record.value())
        .containsExactly("{\"card\":\"b\",\"risk\":0.98}", "{\"card\":\"c\",\"risk\":0.53}");
  }
}
