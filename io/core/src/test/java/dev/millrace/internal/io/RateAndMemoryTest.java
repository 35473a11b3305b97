package dev.millrace.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.memory.MemorySource;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RateAndMemoryTest {
  private static final Path HERE = Path.of(".");

  @Test
  void theRateSourceCountsOnFromItsCheckpoint() {
    Source source =
        Connectors.source(
            "rate", Harness.settings(HERE, null, "rowsPerSecond", "1000", "millrace.rows", "6"));
    try (Harness task = Harness.reading(source, Map.of("rate-0", "3"), true)) {
      assertThat(task.toEnd().column(1)).containsExactly(3L, 4L, 5L);
      assertThat(Duration.between((Instant) task.column(0).get(0), (Instant) task.column(0).get(2)))
          .hasMillis(2);
    }
  }

  @Test
  void theMemorySourceFollowsItsRowsUntilTheirEnd() {
    Source source = Connectors.source("memory", Harness.settings(HERE, Harness.SCHEMA));
    try (MemorySource rows = MemorySource.named("test").add(1, "a");
        Harness task = Harness.reading(source, null, false)) {
      task.until(() -> task.rows.size() == 1);
      rows.add(2, null).end();
      assertThat(task.toEnd().column(1)).containsExactly("a", null);
    }
  }

  @Test
  void anUnknownFormatGetsTheNearest() {
    assertThatThrownBy(() -> Connectors.source("jsno", Harness.settings(HERE, null)))
        .hasMessageContaining("nearest name is `json`");
  }
}
