package dev.millrace.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonSourceTest {
  @TempDir Path folder;

  @Test
  void readsAFileAFolderOrAGlobInNameOrder() throws IOException {
    write("in/b.jsonl", line(2));
    write("in/a.jsonl", "{\"id\":1}");
    write("in/c.txt", line(3));
    write("in/_SUCCESS", line(8));
    write("in/.hidden", line(9));
    write("in/empty.jsonl", "");
    write("in/sub[1]/d.jsonl", line(4));

    assertThat(ids("path", "in")).containsExactly(1, 2, 3);
    assertThat(ids("path", "in/b.jsonl")).containsExactly(2);
    assertThat(ids("path", "file://" + folder + "/i?/*.jsonl")).containsExactly(1, 2);
    assertThat(ids("path", "in/sub[1]/*")).containsExactly(4);
    assertThat(ids("path", "in", "recursiveFileLookup", "true", "pathGlobFilter", "*.jsonl"))
        .containsExactly(1, 2, 4);
    assertThatThrownBy(() -> ids("path", "in/b.jsnol"))
        .hasMessageContainingAll("PATH_NOT_FOUND", "`b.jsonl`");
    assertThatThrownBy(() -> ids("path", "in/*.csv")).hasMessageContaining("matches no file");
    assertThatThrownBy(() -> ids("path", "in", "mdoe", "x"))
        .hasMessageContaining("nearest name is `mode`");
  }

  @ParameterizedTest
  @CsvSource({"a.jsonl,UTF-8,1", "a.jsonl,UTF-16LE,2", "a.jsonl,UTF-16BE,3", "a.jsonl.gz,UTF-8,4"})
  void readsAnySavedFormAndResumesAnywhere(String name, Charset charset, long seed)
      throws IOException {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder("\uFEFF");
    List<List<Object>> rows = new ArrayList<>();
    List<String> origins = new ArrayList<>();
    for (int number = 1; number <= 300; number++) {
      if (random.nextInt(5) == 0) {
        text.append(" \t");
      } else {
        String value = "é😀".repeat(random.nextInt(40) == 0 ? 20_000 : random.nextInt(200));
        text.append("{\"id\":%d,\"name\":\"%s\"}".formatted(number, value));
        rows.add(List.of(number, value));
        origins.add(folder.resolve(name) + ", line " + number);
      }
      text.append(List.of("\n", "\r\n", "\r").get(random.nextInt(3)));
    }
    try (OutputStream file = Files.newOutputStream(folder.resolve(name));
        OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(file) : file) {
      out.write(text.toString().getBytes(charset));
    }

    List<List<Object>> read = new ArrayList<>();
    List<String> places = new ArrayList<>();
    Map<String, String> checkpoint = null;
    for (boolean ended = false; !ended; ) {
      try (Harness task =
          Harness.reading(source("path", name, "mode", "FAILFAST"), checkpoint, true)) {
        task.reader.poll(1 + random.nextInt(20));
        read.addAll(task.rows);
        places.addAll(task.origins);
        checkpoint = task.reader.positions();
        ended = task.reader.isEnded();
      }
    }
    assertThat(places).isEqualTo(origins);
    assertThat(read).isEqualTo(rows);
  }

  @Test
  void treatsMalformedRecordsByTheMode() throws IOException {
    write(
        "a.jsonl", line(1) + "{oops\n{\"id\":\"x\",\"name\":\"kept\"}\n[{\"id\":4},{\"id\":5}]\n");

    try (Harness task = Harness.reading(source("path", "a.jsonl"), null, true)) {
      assertThat(task.toEnd().column(0)).containsExactly(1, null, null, 4, 5);
      assertThat(task.column(1).get(2)).isEqualTo("kept");
      assertThat(task.malformed.get()).isEqualTo(2);
    }
    assertThat(ids("path", "a.jsonl", "mode", "dropMalformed")).containsExactly(1, 4, 5);
    assertThatThrownBy(() -> ids("path", "a.jsonl", "mode", "FAILFAST"))
        .hasMessageContainingAll("MALFORMED_RECORD_IN_PARSING", "a.jsonl, line 2");
    assertThatThrownBy(() -> ids("path", "a.jsonl", "millrace.maxRecordBytes", "10"))
        .hasMessageContaining("a.jsonl, line 3 is longer than 10 bytes");
  }

  @Test
  void followsNewFilesAndWaitsForTheRestOfALine() throws IOException {
    write("in/m.jsonl", line(1) + "{\"id\":");
    try (Harness task = Harness.reading(source("path", "in"), null, false)) {
      Predicate<Map<String, String>> caughtUp = task.run.available();
      assertThat(task.until(() -> caughtUp.test(task.reader.positions())).column(0))
          .containsExactly(1);
      write("in/a.jsonl", "{\"id\":2}");
      task.until(() -> task.rows.size() == 2);
      Files.writeString(folder.resolve("in/m.jsonl"), "3}\n", StandardOpenOption.APPEND);

      assertThat(task.until(() -> task.rows.size() == 3).column(0)).containsExactly(1, 2, 3);
      assertThat(task.origins.get(2)).endsWith("m.jsonl, line 2");
      assertThat(task.malformed.get()).isZero();
    }
  }

  @Test
  void refusesAFileThatWasRewritten() throws IOException {
    write("a.jsonl", line(1) + line(2));
    Map<String, String> checkpoint;
    try (Harness task = Harness.reading(source("path", "a.jsonl"), null, true)) {
      checkpoint = task.toEnd().reader.positions();
    }
    for (String rewritten : List.of(line(1), line(7) + line(8) + line(9))) {
      write("a.jsonl", rewritten);
      try (Harness task = Harness.reading(source("path", "a.jsonl"), checkpoint, true)) {
        assertThatThrownBy(task::toEnd).hasMessageContaining("FILE_CHANGED");
      }
    }
  }

  private static String line(int id) {
    return "{\"id\":" + id + "}\n";
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  private Source source(String... options) {
    return Connectors.source("json", Harness.settings(folder, Harness.SCHEMA, options));
  }

  private List<Object> ids(String... options) {
    try (Harness task = Harness.reading(source(options), null, true)) {
      return task.toEnd().column(0);
    }
  }
}
