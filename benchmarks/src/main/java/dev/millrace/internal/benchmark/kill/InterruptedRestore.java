package dev.millrace.internal.benchmark.kill;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Every key is checkpointed at count 3, and counted once more before a kill. The restore is then
 * killed, and the next one is stopped. Every key must end at 4: with 5, live state ran ahead of the
 * checkpoint, and with 1 it was missing.
 */
final class InterruptedRestore {
  private static final int ATTEMPTS = 5;
  private static final String PIPELINE =
      """
      continuous: %s
      storage: storage
      spark_conf: {millrace.progressInterval: 100 milliseconds, pipelines.trigger.interval: 1 hour}
      sources:
        keys: {format: json, schema: id BIGINT, options: {path: input}}
      sinks:
        counts: {format: json, options: {path: %s}}
      flows:
        - name: counts
          target: counts
          sql: SELECT id, count(*) AS n FROM keys GROUP BY id HAVING count(*) > 3
      """;

  private final Path folder;
  private final int keys;

  InterruptedRestore(Path folder, int keys) {
    this.folder = folder;
    this.keys = keys;
  }

  Difference run() throws IOException, InterruptedException {
    for (int round = 1; round <= 3; round++) {
      addOneToEach(round);
    }
    try (Life life = start(false, "before")) {
      life.awaitExit(0);
    }
    addOneToEach(4);
    try (Life life = start(true, "before")) {
      life.await("the fourth count", journal -> journal.rowsWritten() >= keys);
      life.kill();
      killRestore(requireNonNull(life.journal().lastNanos().get(Phase.RECOVERY)));
    }
    try (Life life = start(true, "after")) {
      life.await("the restore", journal -> journal.begun(Phase.RECOVERY) > 0);
      life.stop();
    }
    try (Life life = start(false, "after")) {
      life.awaitExit(0);
    }
    return Difference.between(
        rows("{\"id\":%s,\"n\":4}"), OutputFiles.lines(folder.resolve("after")));
  }

  /** Aims past the middle, where state is being filled, and earlier each time that it misses. */
  private void killRestore(long restoreNanos) throws IOException, InterruptedException {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      try (Life life = start(true, "before")) {
        life.await("the restore", journal -> journal.begun(Phase.RECOVERY) > 0);
        TimeUnit.NANOSECONDS.sleep((restoreNanos * 2 / 3) >> attempt);
        if (life.kill() == Phase.RECOVERY) {
          return;
        }
      }
    }
    throw new IOException("No kill fell inside the restore.");
  }

  private void addOneToEach(int round) throws IOException {
    Files.write(
        Files.createDirectories(folder.resolve("input")).resolve(round + ".jsonl"),
        rows("{\"id\":%s}"));
  }

  private List<String> rows(String format) {
    return IntStream.range(0, keys).mapToObj(format::formatted).toList();
  }

  private Life start(boolean continuous, String output) throws IOException {
    return new Life(
        Files.writeString(folder.resolve("pipeline.yaml"), PIPELINE.formatted(continuous, output)));
  }
}
