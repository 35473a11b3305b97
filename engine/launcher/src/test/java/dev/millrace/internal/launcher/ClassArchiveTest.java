package dev.millrace.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The scripts in {@code bin}, on a copy of the build. One archive is made, as that is slow. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ClassArchiveTest {
  private static final Path ROOT = Path.of(System.getProperty("millrace.root"));
  private static final String TARGET = "engine/launcher/target";

  private Path checkout;
  private Path abandoned;
  private Path archive;

  @BeforeAll
  void startTwoRunsAtOnceAndKillThem(@TempDir Path folder) throws Exception {
    checkout = copyOfTheBuild(folder.resolve("checkout"));
    abandoned = Files.createDirectories(archives(checkout).resolve("1.killed/work"));
    Path pipeline =
        Files.writeString(
            folder.resolve("rate.yaml"),
            """
            name: rate
            sources: {ticks: {format: rate}}
            sinks: {out: {format: console}}
            flows: [{name: copy, target: out, sql: SELECT value FROM ticks}]
            """);
    try (Launched first = launch(checkout, Map.of(), "run", pipeline.toString());
        Launched second = launch(checkout, Map.of(), "run", pipeline.toString())) {
      first.awaitOutput("has started");
      second.awaitOutput("has started");
    }
    await().atMost(Duration.ofMinutes(5)).until(this::completeArchives, found -> !found.isEmpty());
    archive = completeArchives().get(0);
    await().until(() -> Files.notExists(archive.resolveSibling("work")));
  }

  @Test
  void leavesOneArchiveAndNothingOfAKilledAttempt() throws Exception {
    Process again = command(checkout.resolve("bin/class-archive")).start();

    assertThat(again.waitFor()).isZero();
    assertThat(completeArchives()).containsExactly(archive);
    assertThat(abandoned.getParent()).doesNotExist();
  }

  @Test
  void laterLaunchesTakeTheirClassesFromIt() throws Exception {
    Path log = Files.createTempFile(checkout.getParent(), "classes", ".log");
    Path query = Files.writeString(checkout.resolveSibling("query.sql"), "SELECT 1 + 1 AS two");
    ProcessBuilder sql =
        command(checkout.resolve("bin/millrace"), "sql").redirectInput(query.toFile());
    sql.environment().put("JAVA_OPTS", "-Xlog:class+load:file=" + log);

    assertThat(sql.start().getInputStream()).hasContent("{\"two\":2}");
    assertThat(Files.readString(log))
        .contains(
            "launcher.Main source: shared objects file",
            "janino.SimpleCompiler source: shared objects file");
  }

  @ParameterizedTest
  @ValueSource(strings = {"classpath.txt", "classes/millrace-build.properties"})
  void isNotUsedAfterABuild(String name) throws Exception {
    Path file = checkout.resolve(TARGET).resolve(name);
    FileTime before = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
    try {
      assertThat(startsFromArchive(Map.of())).isFalse();
    } finally {
      Files.setLastModifiedTime(file, before);
    }
    assertThat(startsFromArchive(Map.of())).isTrue();
  }

  @Test
  void isNotUsedByAnotherJdk(@TempDir Path home) throws Exception {
    Path java = Files.createDirectory(home.resolve("bin")).resolve("java");
    Files.writeString(
        java, "#!/bin/sh\nexec '%s/bin/java' \"$@\"\n".formatted(System.getProperty("java.home")));
    assertThat(java.toFile().setExecutable(true)).isTrue();

    assertThat(startsFromArchive(Map.of("JAVA_HOME", home.toString()))).isFalse();
  }

  @Test
  void isUsedByTheSameJdkThroughALink(@TempDir Path folder) throws Exception {
    Path home =
        Files.createSymbolicLink(folder.resolve("jdk"), Path.of(System.getProperty("java.home")));

    assertThat(startsFromArchive(Map.of("JAVA_HOME", home.toString()))).isTrue();
  }

  @Test
  void isPassedOverInSilenceIfTheFlagsDoNotFit() throws Exception {
    assertThat(startsFromArchive(Map.of("JAVA_OPTS", "-XX:+UseZGC -XX:ObjectAlignmentInBytes=16")))
        .isFalse();
  }

  @Test
  void isPassedOverInSilenceIfDamaged() throws Exception {
    Path whole = Files.move(archive, archive.resolveSibling("whole"));
    try {
      byte[] bytes = Files.readAllBytes(whole);
      Files.write(archive, Arrays.copyOf(bytes, bytes.length / 2));
      assertThat(startsFromArchive(Map.of())).isFalse();

      Arrays.fill(bytes, bytes.length / 8, bytes.length / 4, (byte) 0);
      Files.write(archive, bytes);
      assertThat(startsFromArchive(Map.of())).isFalse();
    } finally {
      Files.move(whole, archive, StandardCopyOption.REPLACE_EXISTING);
    }
  }

  @Test
  void aFolderThatCannotBeWrittenStopsOnlyTheArchive(@TempDir Path folder) throws Exception {
    Path other = copyOfTheBuild(folder.resolve("other"));
    Files.createFile(archives(other)); // Permissions would not stop root.

    try (Launched run = launch(other, Map.of(), "run", "--version")) {
      assertThat(run.exitCode()).isZero();
      assertThat(run.output()).startsWith("Millrace ").hasLineCount(1);
    }
    Process byHand = command(other.resolve("bin/class-archive")).start();
    assertThat(byHand.getInputStream())
        .hasContent("millrace: cannot write to " + archives(other) + ".");
    assertThat(byHand.waitFor()).isOne();
  }

  /** Also checks that the launch works, and prints nothing but its result. */
  private boolean startsFromArchive(Map<String, String> environment) throws Exception {
    Path log = Files.createTempFile(checkout.getParent(), "classes", ".log");
    Map<String, String> logging = new HashMap<>(environment);
    logging.merge("JAVA_OPTS", " -Xlog:class+load:file=" + log, String::concat);
    try (Launched version = launch(checkout, logging, "--version")) {
      assertThat(version.exitCode()).as(version.output()).isZero();
      assertThat(version.output()).startsWith("Millrace ").hasLineCount(1);
    }
    return Files.readString(log).contains("launcher.Main source: shared objects file");
  }

  private List<Path> completeArchives() throws IOException {
    try (Stream<Path> folders = Files.list(archives(checkout))) {
      return folders.map(each -> each.resolve("classes.jsa")).filter(Files::exists).toList();
    }
  }

  private static Path archives(Path checkout) {
    return checkout.resolve(TARGET).resolve("class-archives");
  }

  /** A checkout without sources, which therefore counts as built. */
  private static Path copyOfTheBuild(Path place) throws IOException {
    for (String folder :
        List.of("common/target/classes", "checkpoint", "operators", "io", TARGET)) {
      Files.createDirectories(place.resolve(folder));
    }
    Path copy = place.toRealPath();
    Files.createFile(copy.resolve("pom.xml"));
    for (String folder : List.of("bin", TARGET + "/classes")) {
      try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
        for (Path file : files.toList()) {
          Files.copy(file, copy.resolve(ROOT.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
        }
      }
    }
    String classpath = TARGET + "/classpath.txt";
    Files.writeString(
        copy.resolve(classpath),
        copy.resolve("common/target/classes") + ":" + Files.readString(ROOT.resolve(classpath)));
    return copy;
  }

  private static Launched launch(
      Path checkout, Map<String, String> environment, String... arguments) throws IOException {
    Path log = Files.createTempFile(checkout.getParent(), "millrace", ".log");
    ProcessBuilder builder =
        command(checkout.resolve("bin/millrace"), arguments).redirectOutput(log.toFile());
    builder.environment().putAll(environment);
    return new Launched(builder.start(), log);
  }

  private static ProcessBuilder command(Path script, String... arguments) {
    ProcessBuilder builder = new ProcessBuilder(script.toString()).redirectErrorStream(true);
    builder.command().addAll(List.of(arguments));
    builder.environment().keySet().removeAll(Set.of("MILLRACE_SKIP_BUILD", "JAVA_OPTS"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return builder;
  }
}
