package dev.millrace.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Pipeline;
import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.broker.junit.OnBothClients;
import dev.millrace.internal.pipelinefile.PipelineFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each example against a real broker, as a pipeline file and as Java. */
@OnBothClients
class ExamplesTest {
  private static final LocalBroker BROKER = LocalBroker.shared();

  @TempDir Path storage;

  @BeforeAll
  static void createTopics() {
    for (String topic : List.of("events", "copies", "texts", "counts", "enriched")) {
      BROKER.createTopic(topic, 1);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void passThroughCopiesKeysValuesAndTombstones(boolean fromFile) throws Exception {
    assertThat(
            run(
                fromFile
                    ? file("pass-through.yaml")
                    : PassThrough.pipeline(BROKER.bootstrapServers(), storage),
                "copies"))
        .containsExactly("click=größe", "view=null", "click=");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void castToTextReadsOnlyNewRecords(boolean fromFile) throws Exception {
    BROKER.send("events", "old", "before the start");
    assertThat(
            run(
                fromFile
                    ? file("cast-to-text.yaml")
                    : CastToText.pipeline(BROKER.bootstrapServers(), storage),
                "texts"))
        .containsExactly("click=größe", "view=null", "click=");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void countByKeyWritesEachNewCount(boolean fromFile) throws Exception {
    assertThat(
            run(
                fromFile
                    ? file("count-by-key.yaml")
                    : CountByKey.pipeline(BROKER.bootstrapServers(), storage),
                "counts"))
        .containsExactlyInAnyOrder(
            "click={\"event_type\":\"click\",\"count\":1}",
            "view={\"event_type\":\"view\",\"count\":1}",
            "click={\"event_type\":\"click\",\"count\":2}");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void enrichAddsTheColumnOfATable(boolean fromFile) throws Exception {
    List<String> written =
        run(
            fromFile
                ? file("enrich.yaml")
                : Enrich.pipeline(
                    BROKER.bootstrapServers(), storage, Path.of("pipelines", "labels.csv")),
            "enriched");
    assertThat(written)
        .singleElement()
        .asString()
        .contains("{\"event\":\"click\",\"label\":\"size\",\"timestamp\":\"20");
  }

  private Pipeline file(String name) {
    return PipelineFile.load(
        Path.of("pipelines", name),
        Map.of("BROKERS", BROKER.bootstrapServers(), "STORAGE", storage.toString()));
  }

  private static List<String> run(Pipeline pipeline, String output) throws InterruptedException {
    int before = BROKER.readAll(output).size();
    try (pipeline) {
      pipeline.start();
      BROKER.send("events", "click", "größe");
      BROKER.send("events", "view", null);
      BROKER.send("events", "click", "");
      pipeline.flows().get(0).processAllAvailable();
    }
    return BROKER.readAll(output).stream()
        .skip(before)
        .map(record -> record.key() + "=" + record.value())
        .toList();
  }
}
