package dev.millrace.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.row.JavaValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublishedFilesTest {
  private static final SinkInput INPUT =
      new SinkInput("flow", Harness.SCHEMA, List.of(), ZoneOffset.UTC);
  private final UUID flowId = UUID.randomUUID();
  @TempDir Path folder;

  @Test
  void aCommitShowsTheRowsBeforeEachWritersBarrierAndNoOthers() throws IOException {
    try (CommittingRun run = takeOver();
        SinkWriter early = run.openWriter(0, new Harness());
        SinkWriter late = run.openWriter(0, new Harness())) {
      write(early, 1);
      early.barrier(1).join();
      write(early, 3);
      write(late, 2);
      late.barrier(1).join();
      assertThat(visible()).isEmpty();
      run.commit(1);
      assertThat(visible()).containsExactly("{\"id\":1}", "{\"id\":2}");
      early.barrier(2).join();
    }
    try (CommittingRun run = takeOver()) {
      assertThat(run.lastCommit()).hasValue(1);
      run.commit(3);
    }
    assertThat(visible()).containsExactly("{\"id\":1}", "{\"id\":2}");
    assertThat(staging().toFile().list()).containsExactlyInAnyOrder("_commit", "_lock");
  }

  @Test
  void theNextRunFinishesACommitThatWasCutShort() throws IOException {
    commitOne(1);
    Path file = files().get(0);
    Files.move(file, staging().resolve(file.getFileName() + ".staged"));

    commitOne(2);

    assertThat(visible()).containsExactly("{\"id\":1}", "{\"id\":2}");
    assertThat(files().get(1).getFileName().toString()).startsWith("part-00000002-");
  }

  @Test
  void aSecondRunOfTheFlowIsRefused() {
    try (CommittingRun first = takeOver();
        CommittingRun second = start()) {
      assertThatThrownBy(second::takeOver).hasMessageContaining("SINK_IN_USE");
      first.commit(1);
      assertThat(second.lastCommit()).hasValue(1);
    }
  }

  @Test
  void aDamagedCommitRecordIsNamed() throws IOException {
    commitOne(1);
    Path record = staging().resolve("_commit");
    Files.writeString(record, Files.readString(record).replace("\n1\n", "\n3\n"));
    try (CommittingRun run = start()) {
      assertThatThrownBy(run::takeOver).hasMessageContaining(record + " is damaged");
    }
  }

  @Test
  void aSinkWithoutTransactionsRefusesTheOption() {
    assertThatThrownBy(
            () ->
                Connectors.sink(
                    "console", Harness.settings(folder, null, ExactlyOnce.OPTION, "Exactly-Once")))
        .hasMessageContaining("cannot be exactly-once");
    assertThat(
            Connectors.sink(
                    "console", Harness.settings(folder, null, ExactlyOnce.OPTION, "at-least-once"))
                .exactlyOnce())
        .isEmpty();
  }

  private void commitOne(int id) {
    try (CommittingRun run = takeOver();
        SinkWriter writer = run.openWriter(0, new Harness())) {
      write(writer, id);
      writer.barrier(id).join();
      run.commit(id);
    }
  }

  private CommittingRun start() {
    return Connectors.sink(
            "json",
            Harness.settings(folder, null, "path", "out", ExactlyOnce.OPTION, "exactly-once"))
        .exactlyOnce()
        .orElseThrow()
        .start(INPUT, flowId, Duration.ofSeconds(1));
  }

  private CommittingRun takeOver() {
    CommittingRun run = start();
    run.takeOver();
    return run;
  }

  private static void write(SinkWriter writer, int id) {
    writer.write(JavaValues.toRow(Arrays.asList(id, null), Harness.SCHEMA));
    writer.flush();
  }

  private Path staging() {
    return folder.resolve("out/_millrace/" + flowId);
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".jsonl")).sorted().toList();
    }
  }

  private List<String> visible() throws IOException {
    List<String> lines = new ArrayList<>();
    for (Path file : files()) {
      lines.addAll(Files.readAllLines(file));
    }
    return lines;
  }
}
