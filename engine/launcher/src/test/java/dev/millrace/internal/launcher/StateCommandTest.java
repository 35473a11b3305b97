package dev.millrace.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.Pipeline;
import dev.millrace.internal.pipelinefile.PipelineFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateCommandTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir Path folder;
  private Path file;
  private Path location;
  private int batches;

  @BeforeEach
  void declare() throws IOException {
    Files.createDirectories(folder.resolve("in"));
    location = folder.resolve("storage/checkpoints/counts");
    file =
        Files.writeString(
            folder.resolve("counts.yaml"),
            """
        storage: storage
        continuous: false
        spark_conf: {millrace.checkpoint.keep: 20}
        sources:
          words: {format: json, schema: word STRING, options: {path: in}}
        sinks:
          out: {format: json, options: {path: out}}
        flows:
          - name: Counts
            target: out
            sql: SELECT word, count(*) AS n FROM words GROUP BY word
        """);
  }

  @Test
  void listsAndDumpsFromAFileAStorageOrALocation() throws IOException {
    long first = count("a", "b");
    count("a");
    Map<Path, String> before = files();

    for (Path place : List.of(file, folder.resolve("storage"), location)) {
      assertThat(list(place).get(0).at("/states/0/name").asText()).isEqualTo("aggregate by word");
      assertThat(Cli.run("state", place, "--dump", "AGG").out().lines())
          .containsExactlyInAnyOrder(row("a", 2), row("b", 1));
    }
    assertThat(dump("--checkpoint", first, "--flow", "COUNTS"))
        .containsExactlyInAnyOrder(row("a", 1), row("b", 1));
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void aRefusedEditAltersNothingAndTheResetKeepsOffsetsAndWhatFits() throws IOException {
    String counts = Files.readString(file);
    Files.writeString(file, counts.replace("FROM words", "FROM (SELECT DISTINCT word FROM words)"));
    count("a", "b");
    Map<Path, String> before = files();
    Files.writeString(file, counts);
    add("a");

    Cli refused = Cli.run("run", file);
    assertThat(refused.exitCode()).isNotZero();
    assertThat(refused.err())
        .contains("STATE_SCHEMA_NOT_COMPATIBLE", "`duplicates by word`", "--reset-state");
    assertThat(files()).isEqualTo(before);

    Cli reset = Cli.run("run", file, "--reset-state");
    assertThat(reset.exitCode()).as(reset.err()).isZero();
    assertThat(dump()).containsExactlyInAnyOrder(row("a", 2), row("b", 1));
    count("b");
    assertThat(dump()).containsExactlyInAnyOrder(row("a", 2), row("b", 2));
  }

  @Test
  void mistakesAreNamed() throws IOException {
    assertThat(Cli.run("state", file).err()).contains("CHECKPOINT_NOT_FOUND");
    assertThat(folder.resolve("storage")).doesNotExist();
    count("a");
    Map<Path, String> before = files();

    assertThat(Cli.run("state", file, "--dump", "join").err()).contains("`aggregate by word`");
    assertThat(Cli.run("state", file, "--dump", "--checkpoint", 99).err())
        .contains("no checkpoint 99");
    assertThat(Cli.run("run", file, "--from-checkpoint", 99).err())
        .contains("no checkpoint 99", "that are kept");
    assertThat(Cli.run("run", file, "--from-checkpoint", "other=1").err())
        .contains("UNKNOWN_FLOW", "Counts");
    assertThat(Cli.run("run", file, "--from-checkpoint", "latest").exitCode()).isEqualTo(2);
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void anOlderCheckpointReplaysItsInputWithTheMendedQuery() throws IOException {
    long good = count("a");
    long bad = count("A", "A");
    Files.writeString(
        file, Files.readString(file).replace("FROM words", "FROM words WHERE word <> 'A'"));

    assertThat(Cli.run("run", file, "--from-checkpoint", "counts=" + good).exitCode()).isZero();

    assertThat(dump()).containsExactly(row("a", 1));
    assertThat(list(file))
        .extracting(line -> line.get("checkpoint").asLong())
        .contains(good)
        .doesNotContain(bad);
    count("a");
    assertThat(dump()).containsExactly(row("a", 2));
  }

  @Test
  void theNumberOfKeptCheckpointsIsASetting() throws IOException {
    count("a");
    count("a");
    count("a");
    assertThat(list(file)).hasSizeGreaterThan(3);
    Files.writeString(file, Files.readString(file).replace("keep: 20", "keep: 2"));
    count("a");
    assertThat(list(file)).hasSize(2);
  }

  @Test
  void aDamagedLogIsNamedAndTheRunBeforeItIsRepeatedExactly() throws IOException {
    count("a", "b");
    Set<Path> older = files().keySet();
    count("a");
    Path log =
        files().keySet().stream()
            .filter(path -> !older.contains(path) && path.toString().endsWith(".log"))
            .findAny()
            .orElseThrow();
    Files.write(log, Arrays.copyOf(Files.readAllBytes(log), 20));

    Cli verified = Cli.run("state", file, "--verify");
    assertThat(verified.exitCode()).isEqualTo(1);
    assertThat(verified.out().lines().findFirst().orElseThrow())
        .contains("\"damage\"", log.toString());
    assertThat(Cli.run("state", file, "--dump").err())
        .contains("CHECKPOINT_DAMAGED", log.toString());
    assertThat(Cli.run("run", file, "--from-checkpoint", list(file).get(0).get("checkpoint")).err())
        .contains("CHECKPOINT_DAMAGED", log.toString());
    count("b");
    assertThat(dump()).containsExactlyInAnyOrder(row("a", 2), row("b", 2));
  }

  @Test
  void aNewerFormatIsLeftAsItIsByEveryCommand() throws IOException {
    long older = count("a");
    Path manifest = location.resolve("checkpoints/%010d.manifest".formatted(count("a")));
    Files.writeString(manifest, "{\"formatVersion\":2}\nwhatever comes next");
    Map<Path, String> before = files();

    for (Cli result :
        List.of(
            Cli.run("run", file),
            Cli.run("run", file, "--from-checkpoint", older),
            Cli.run("state", file),
            Cli.run("state", file, "--dump"))) {
      assertThat(result.err()).contains("CHECKPOINT_TOO_NEW", manifest.toString());
    }
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void aRunningFlowIsReadWhileItPrunes() throws Exception {
    Files.writeString(
        file,
        Files.readString(file)
            .replace("continuous: false", "continuous: true")
            .replace("keep: 20", "keep: 3, pipelines.trigger.interval: 50 milliseconds"));
    try (Pipeline pipeline = PipelineFile.load(file, Map.of()).start()) {
      for (int round = 1; round <= 5; round++) {
        add("a");
        pipeline.flows().get(0).processAllAvailable();
        assertThat(dump()).containsExactly(row("a", round));
        assertThat(Cli.run("state", file, "--verify").exitCode()).isZero();
      }
    }
  }

  @Test
  void aLargeStateComesInSlicesWithEachKeyOnce() throws IOException {
    String padding = "x".repeat(10_000);
    count(IntStream.range(0, 2_000).mapToObj(i -> i + padding).toArray(String[]::new));

    assertThat(dump().stream().map(row -> row.replace(padding, "")).sorted().toList())
        .isEqualTo(
            IntStream.range(0, 2_000).mapToObj(i -> row(String.valueOf(i), 1)).sorted().toList());
  }

  private void add(String... words) throws IOException {
    Files.write(
        folder.resolve("in/" + batches++ + ".jsonl"),
        Stream.of(words).map(word -> "{\"word\":\"" + word + "\"}").toList());
  }

  /** Gives the id of the run's last checkpoint. */
  private long count(String... words) throws IOException {
    add(words);
    Cli run = Cli.run("run", file);
    assertThat(run.exitCode()).as(run.err()).isZero();
    return list(file).get(0).get("checkpoint").asLong();
  }

  private static List<JsonNode> list(Path place) throws IOException {
    return JSON.readerFor(JsonNode.class)
        .<JsonNode>readValues(Cli.run("state", place).out())
        .readAll();
  }

  private List<String> dump(Object... options) {
    Cli result =
        Cli.run(Stream.concat(Stream.of("state", file, "--dump"), Stream.of(options)).toArray());
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result.out().lines().toList();
  }

  private static String row(String word, int count) {
    return "{\"key\":{\"word\":\"%s\"},\"value\":{\"count(1)\":%d}}".formatted(word, count);
  }

  private Map<Path, String> files() throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(location)) {
      for (Path path : paths.filter(Files::isRegularFile).toList()) {
        contents.put(path, HexFormat.of().formatHex(Files.readAllBytes(path)));
      }
    }
    return contents;
  }
}
