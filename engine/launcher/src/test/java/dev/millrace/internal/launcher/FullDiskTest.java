package dev.millrace.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real process whose writes the operating system refuses, part of the way through a file. */
class FullDiskTest {
  private static final int FIRST_IDS = 1_000;
  private static final int ALL_IDS = 60_000;

  @TempDir Path folder;

  @Test
  void theLastGoodCheckpointStaysGoodAndTheFlowGoesOnOnceThereIsRoom() throws Exception {
    Path pipeline =
        Files.writeString(
            folder.resolve("ids.yaml"),
            """
        continuous: false
        storage: storage
        sources:
          events: {format: json, schema: id STRING, options: {path: in}}
        sinks:
          out: {format: json, options: {path: out, millrace.delivery: exactly-once}}
        flows:
          - name: ids
            target: out
            sql: SELECT count(*) AS n FROM (SELECT DISTINCT id FROM events) HAVING n % 1000 = 0
        """);
    addIds("first.jsonl", FIRST_IDS);
    assertSucceeds(pipeline);
    Map<Path, String> goodLogs = stateLogs();
    addIds("all.jsonl", ALL_IDS); // It repeats the first ids, which only their state can tell.

    try (Launched full = Launched.startWithFileLimit(folder, 128, "run", pipeline)) {
      full.awaitOutput("restarts from its last checkpoint in 500 ms");
      assertThat(full.output())
          .contains("CHECKPOINT_IO", folder.resolve("storage").toString())
          .doesNotContain("\tat ");
    }
    assertThat(stateLogs()).isNotEmpty().containsAllEntriesOf(goodLogs);
    assertThat(output()).containsExactlyElementsOf(countsUpTo(FIRST_IDS));

    assertSucceeds(pipeline);
    assertThat(output()).containsExactlyInAnyOrderElementsOf(countsUpTo(ALL_IDS));
  }

  private static void assertSucceeds(Path pipeline) {
    Cli run = Cli.run("run", pipeline);
    assertThat(run.exitCode()).as(run.err()).isZero();
  }

  private void addIds(String file, int count) throws IOException {
    Files.write(
        Files.createDirectories(folder.resolve("in")).resolve(file),
        IntStream.range(0, count).mapToObj(id -> "{\"id\":\"payment-" + id + "\"}").toList());
  }

  private static List<String> countsUpTo(int ids) {
    return IntStream.rangeClosed(1, ids / 1_000)
        .mapToObj(n -> "{\"n\":" + n * 1_000 + "}")
        .toList();
  }

  private Map<Path, String> stateLogs() throws IOException {
    Map<Path, String> logs = new HashMap<>();
    for (Path log : files("storage/checkpoints/ids/state")) {
      logs.put(log, HexFormat.of().formatHex(Files.readAllBytes(log)));
    }
    return logs;
  }

  private List<String> output() throws IOException {
    List<String> lines = new ArrayList<>();
    for (Path part : files("out")) {
      if (part.getFileName().toString().startsWith("part-")) {
        lines.addAll(Files.readAllLines(part));
      }
    }
    return lines;
  }

  private List<Path> files(String subfolder) throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve(subfolder))) {
      return files.toList();
    }
  }
}
