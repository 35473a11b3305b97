package dev.millrace.internal.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.io.ConnectorSettings;
import dev.millrace.internal.options.Options;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ClientChoiceTest {
  private static final Map<String, String> DIRECT = Map.of(ClientChoice.KEY, "Direct");
  private static final Map<String, String> STOCK = Map.of(ClientChoice.KEY, "stock");
  private static final Map<String, String> AUTO = Map.of(ClientChoice.KEY, "auto");

  @Test
  void theDirectPathIsBuiltForTheClientsOfThisBuild() {
    assertThat(ClientChoice.BUILT_FOR)
        .isEqualTo(org.apache.kafka.common.utils.internals.AppInfoParser.getVersion());
    assertThat(choose(Map.of(), Map.of(), ClientChoice.BUILT_FOR).direct()).isTrue();
  }

  @Test
  void theOptionBeatsSparkConf() {
    assertThat(choose(Map.of(), STOCK, ClientChoice.BUILT_FOR).describe())
        .isEqualTo("Uses the stock Kafka client: `millrace.kafka.client` is `stock`");
    assertThat(choose(DIRECT, STOCK, ClientChoice.BUILT_FOR).direct()).isTrue();
  }

  @Test
  void anotherVersionOfTheClientsRulesOutTheDirectPath() {
    assertThat(choose(AUTO, Map.of(), "4.2.1").describe())
        .contains("stock Kafka client", "the class path has 4.2.1");
    assertThatThrownBy(() -> choose(DIRECT, Map.of(), "4.2.1"))
        .hasMessageContainingAll("KAFKA_DIRECT_CLIENT_UNAVAILABLE", "4.2.1");
  }

  @Test
  void clientsTooOldForEitherPathAreRefused() {
    assertThatThrownBy(() -> choose(STOCK, Map.of(), "4.0.2"))
        .hasMessageContainingAll("4.0.2", "4.1 or later");
  }

  @Test
  void aMisspeltChoiceIsRefused() {
    assertThatThrownBy(() -> choose(Map.of(ClientChoice.KEY, "fast"), Map.of(), "4.2.1"))
        .hasMessageContaining("auto, direct, stock");
  }

  private static ClientChoice choose(
      Map<String, String> options, Map<String, String> conf, String version) {
    return ClientChoice.of(
        new ConnectorSettings(
            "events",
            new Options("the source `events`", options),
            null,
            Path.of("."),
            ZoneOffset.UTC,
            conf),
        Optional.empty(),
        version);
  }
}
