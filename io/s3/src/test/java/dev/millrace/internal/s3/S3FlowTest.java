package dev.millrace.internal.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import dev.millrace.Session;
import dev.millrace.internal.api.CheckpointFolders;
import dev.millrace.internal.checkpoint.History;
import dev.millrace.internal.dump.StateDump;
import dev.millrace.internal.storage.Location;
import dev.millrace.internal.storage.Storage;
import dev.millrace.memory.MemorySource;
import dev.millrace.streaming.StreamingQuery;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("external")
@ExtendWith(Minio.class)
@Timeout(120)
class S3FlowTest {
  private final S3Location root = Minio.newLocation();
  private final Location location = CheckpointFolders.of(root, "card counts");
  private final MemorySource cards = MemorySource.named("cards");
  private final Map<String, Long> counts = new ConcurrentHashMap<>();
  private final List<StreamingQuery> runs = new ArrayList<>();

  @AfterEach
  void stop() {
    runs.forEach(StreamingQuery::stop);
    cards.close();
  }

  @Test
  void aFlowIsRestoredWithAnotherParallelismAndPrunes() throws Exception {
    StreamingQuery first = start(2);
    for (int i = 0; i < 6; i++) {
      cards.add("a").add("b");
      first.processAllAvailable();
    }
    first.stop();
    counts.clear();

    cards.add("a");
    StreamingQuery second = start(3);
    second.processAllAvailable();

    assertThat(second.id()).isEqualTo(first.id());
    assertThat(counts).containsOnly(entry("a", 7L));
    try (Storage storage = location.open()) {
      assertThat(storage.list("checkpoints")).hasSize(3);
    }
  }

  @Test
  void aSecondRunEndsTheFirstBeforeItsNextCheckpoint() throws Exception {
    StreamingQuery first = start(1);
    cards.add("a").add("b");
    first.processAllAvailable();

    StreamingQuery second = start(1);
    assertThatThrownBy(first::awaitTermination)
        .hasMessageContainingAll("CHECKPOINT_FENCED", location.toString());
    counts.clear();
    cards.add("a");
    second.processAllAvailable();

    assertThat(counts).containsOnly(entry("a", 2L));
  }

  @Test
  void lookingAtStateLeavesTheRunItsLocation() throws Exception {
    StreamingQuery run = start(1);
    cards.add("a").add("b");
    run.processAllAvailable();
    UUID owner = owner();

    assertThat(CheckpointFolders.flowsIn(root)).containsExactly("card counts");
    assertThat(CheckpointFolders.flowsIn(location)).isEmpty();
    List<String> rows = new ArrayList<>();
    try (History history = new History(location)) {
      assertThat(history.list(true)).isNotEmpty().allMatch(kept -> kept.damage() == null);
      history.read(
          OptionalLong.empty(),
          names -> names.get(0),
          contents -> new StateDump(contents, row -> rows.add(row.toString())));
    }

    assertThat(rows).hasSize(2).anyMatch(row -> row.contains("\"card\":\"b\""));
    assertThat(owner()).isEqualTo(owner);
    cards.add("a");
    run.processAllAvailable();
    assertThat(counts).contains(entry("a", 2L));
  }

  @Test
  void aFlowOutlastsTheServersCrash() throws Exception {
    StreamingQuery run = start(1);
    cards.add("a");
    run.processAllAvailable();

    Minio.kill();
    cards.add("a");
    FutureTask<Void> drained =
        new FutureTask<>(
            () -> {
              run.processAllAvailable();
              return null;
            });
    Thread drainer = new Thread(drained);
    drainer.start();
    await().until(() -> Long.valueOf(2).equals(counts.get("a")));
    counts.clear();
    assertThatThrownBy(() -> drained.get(2, TimeUnit.SECONDS)).isInstanceOf(TimeoutException.class);
    Minio.start();
    drained.get();

    cards.add("a");
    run.processAllAvailable();
    assertThat(counts).containsOnly(entry("a", 3L));
  }

  private UUID owner() throws IOException {
    try (Storage storage = location.open();
        InputStream input = storage.read(Owner.NAME)) {
      return Owner.parse(input.readAllBytes(), Owner.NAME).run();
    }
  }

  private StreamingQuery start(int parallelism) {
    Session session =
        Session.builder()
            .config("spark.sql.shuffle.partitions", String.valueOf(parallelism))
            .build();
    session
        .readStream()
        .format("memory")
        .name("cards")
        .schema("card STRING")
        .load()
        .createOrReplaceTempView("cards");
    StreamingQuery run =
        session
            .sql("SELECT card, count(*) FROM cards GROUP BY card")
            .writeStream()
            .foreach(() -> row -> counts.put(row.getString(0), row.getLong(1)))
            .option("checkpointLocation", location.toString())
            .start();
    runs.add(run);
    return run;
  }
}
