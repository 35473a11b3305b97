package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.errors.MillraceException;
import dev.millrace.streaming.StreamingQuery;
import dev.millrace.streaming.StreamingQueryListener;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class PipelineTest {
  @AutoClose private final Memory memory = new Memory();
  @TempDir Path storage;

  private DataFrame input(Pipeline pipeline) {
    memory.createSink(pipeline, "out");
    return memory.read(pipeline.readStream(), "k STRING");
  }

  @Test
  void flowsRunTogetherAndReportProgress() throws Exception {
    List<String> started = new CopyOnWriteArrayList<>();
    try (Pipeline pipeline = Pipeline.builder("two").storage(storage).build()) {
      DataFrame rows = input(pipeline);
      pipeline.updateFlow("copy", "out", rows);
      pipeline.updateFlow("../count", "out", rows.groupBy("k").count());
      pipeline.addListener(
          new StreamingQueryListener() {
            @Override
            public void onQueryStarted(QueryStartedEvent event) {
              started.add(event.name());
            }
          });
      pipeline.start();
      memory.source.add("a");
      for (StreamingQuery flow : pipeline.flows()) {
        flow.processAllAvailable();
      }
      assertThat(pipeline.awaitTermination(10)).isFalse();
    }
    assertThat(memory.rows()).containsExactlyInAnyOrder("[a]", "[a, 1]");
    assertThat(started).containsExactlyInAnyOrder("copy", "../count");
    assertThat(storage.resolve("checkpoints").toFile().list())
        .containsExactlyInAnyOrder("copy", "%2E%2E%2Fcount");
  }

  @Test
  void aFailedFlowStopsTheOthers() {
    try (Pipeline pipeline = Pipeline.builder("failing").build()) {
      DataFrame rows = input(pipeline);
      pipeline.updateFlow("good", "out", rows);
      pipeline.updateFlow("bad", "out", rows.selectExpr("CAST(k AS INT)"));
      pipeline.start();
      memory.source.add("x");

      assertThatThrownBy(pipeline::awaitTermination)
          .hasMessageContainingAll("`bad`", "CAST_INVALID_INPUT");
      assertThat(pipeline.flows()).noneMatch(StreamingQuery::isActive);
    }
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void listenersMayAskAndStopTheirPipeline() throws Exception {
    Pipeline pipeline = Pipeline.builder("heard").build();
    DataFrame rows = input(pipeline);
    pipeline.updateFlow("first", "out", rows);
    pipeline.updateFlow("second", "out", rows);
    List<Integer> flowCounts = new CopyOnWriteArrayList<>();
    pipeline.addListener(
        new StreamingQueryListener() {
          @Override
          public void onQueryStarted(QueryStartedEvent event) {
            pipeline.explain();
            flowCounts.add(pipeline.flows().size());
            pipeline.stop();
          }

          @Override
          public void onQueryTerminated(QueryTerminatedEvent event) {
            pipeline.stop();
          }
        });

    pipeline.start().awaitTermination();

    assertThat(flowCounts).containsExactly(2, 2);
  }

  @Test
  void noFlowWritesWhenALaterOneCannotStart() throws Exception {
    try (Pipeline holder = Pipeline.builder("holder").storage(storage).build();
        Pipeline refused = Pipeline.builder("refused").storage(storage).build();
        Pipeline next = Pipeline.builder("next").storage(storage).continuous(false).build()) {
      holder.updateFlow("taken", "out", input(holder).filter("false"));
      holder.start();
      memory.source.add("a");
      DataFrame rows = input(refused);
      refused.updateFlow("free", "out", rows);
      refused.updateFlow("taken", "out", rows);

      assertThatThrownBy(refused::start).isInstanceOf(MillraceException.class);
      assertThat(memory.rows()).isEmpty();

      next.updateFlow("free", "out", input(next));
      next.start().awaitTermination();
      assertThat(memory.rows()).containsExactly("[a]");
    }
  }

  @Test
  void slotsOfFlowsAddUp() {
    Pipeline pipeline =
        Pipeline.builder("small")
            .config("millrace.slots", "8")
            .config("spark.sql.shuffle.partitions", "4")
            .build();
    DataFrame counts = input(pipeline).groupBy("k").count();
    pipeline.updateFlow("first", "out", counts);
    assertThat(pipeline.explain()).contains("1 + 4 = 5 slots");
    pipeline.updateFlow("second", "out", counts);

    assertThatThrownBy(pipeline::start)
        .hasMessageContainingAll("1 + 4 + 1 + 4 = 10 slots", "`millrace.slots` is 8");
  }

  @Test
  void mistakesNameTheNearestRightName() {
    Pipeline pipeline = Pipeline.builder("wrong").build();
    DataFrame rows = input(pipeline);

    assertThatThrownBy(() -> pipeline.updateFlow("f", "otu", rows)).hasMessageContaining("`out`");
    assertThatThrownBy(() -> pipeline.updateFlow("f", "out", Map.of("millrace.pinn", "on"), rows))
        .hasMessageContaining("`millrace.pin`");
    assertThatThrownBy(
            () -> pipeline.updateFlow("f", "out", Map.of("spark.sql.shufle.partitions", "2"), rows))
        .hasMessageContaining("`spark.sql.shuffle.partitions`");
    assertThatThrownBy(pipeline::start).hasMessageContaining("has no flow");
    pipeline.updateFlow("f", "out", rows);
    assertThatThrownBy(() -> pipeline.updateFlow("F", "out", rows))
        .hasMessageContaining("DUPLICATE_NAME");
  }

  @Test
  void aSparkTuningKeyIsOnlyAWarning() {
    assertThat(
            Pipeline.builder("tuned")
                .storage(storage)
                .config("spark.executor.memory", "8g")
                .build()
                .warnings())
        .singleElement()
        .asString()
        .contains("`spark.executor.memory`");
  }

  @Test
  void realTimeNeedsAContinuousPipeline() {
    assertThatThrownBy(
            Pipeline.builder("p").continuous(false).config("pipelines.trigger", "RealTime")::build)
        .hasMessageContaining("Set `continuous` to true");
    assertThatThrownBy(
            Pipeline.builder("p").config("spark.databricks.streaming.realTimeMode.enabled", "false")
                ::build)
        .hasMessageContaining("the only mode");
  }
}
