package dev.millrace.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Pipeline;
import dev.millrace.internal.pipelinefile.PipelineFile;
import dev.millrace.internal.pipelinefile.PipelineFileException;
import dev.millrace.memory.MemorySink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipelineFunctionsTest {
  @TempDir Path folder;

  private Pipeline load(String function) throws IOException {
    Files.writeString(folder.resolve("in.jsonl"), "{\"n\": 2}\n");
    return PipelineFile.load(
        Files.writeString(
            folder.resolve("pipeline.yaml"),
            """
        continuous: false
        functions:
          label: %s
        sources:
          numbers: {format: json, schema: n INT, options: {path: in.jsonl}}
        sinks:
          out: {format: memory, options: {name: labels}}
        flows:
          - {name: labels, target: out, sql: SELECT label(n) FROM numbers}
        """
                .formatted(function)),
        Map.of());
  }

  @Test
  void aJavaClassComesFromAJarBesideTheFile() throws Exception {
    Path source =
        Files.writeString(
            folder.resolve("Label.java"),
            """
        public class Label {
          private String prefix;
          public void open(java.util.Map<String, String> options) { prefix = options.get("prefix"); }
          public String call(double n) { return prefix + n; }
        }
        """);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    try (ZipOutputStream jar =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("rules.jar")))) {
      jar.putNextEntry(new ZipEntry("Label.class"));
      Files.copy(folder.resolve("Label.class"), jar);
    }
    try (MemorySink sink = MemorySink.named("labels");
        Pipeline pipeline =
            load("{language: Java, class: Label, jars: [rules.jar], options: {prefix: 'no. '}}")) {
      pipeline.start().awaitTermination();
      assertThat(sink.rows()).map(Object::toString).containsExactly("[no. 2.0]");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{language: ruby} | must be one of java",
        "{language: java, class: Label, file: a.py} | `file`",
        "{language: scala, class: Label, jars: [none.jar]} | none.jar",
        "{language: pandas, file: in.jsonl} | `returns`",
        "{language: python, file: none.py, returns: INT} | none.py",
        "{language: python, file: in.jsonl, returns: INT, timeout: soon} | `timeout`"
      })
  void aMistakeIsPlacedInTheFile(String function, String message) {
    assertThatThrownBy(() -> load(function))
        .isInstanceOf(PipelineFileException.class)
        .hasMessageContainingAll("pipeline.yaml:3", message);
  }
}
