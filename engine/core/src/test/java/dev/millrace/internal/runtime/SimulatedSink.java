package dev.millrace.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.io.CommittingRun;
import dev.millrace.internal.io.ExactlyOnce;
import dev.millrace.internal.io.Sink;
import dev.millrace.internal.io.SinkInput;
import dev.millrace.internal.io.SinkRun;
import dev.millrace.internal.io.SinkWriter;
import dev.millrace.internal.io.TransientFault;
import dev.millrace.internal.io.WriterContext;
import dev.millrace.internal.row.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * A destination for rows of one STRING. It acknowledges only when told to, and a run that ends
 * loses what was not acknowledged. If it is exactly-once, rows show only at a commit.
 */
final class SimulatedSink implements Sink {
  private final Faults faults;
  private final boolean exactlyOnce;
  private final List<String> visible = new ArrayList<>();
  private final Map<UUID, Long> lastCommits = new HashMap<>();
  private final List<Runnable> acknowledgements = new ArrayList<>();

  SimulatedSink(Faults faults, boolean exactlyOnce) {
    this.faults = faults;
    this.exactlyOnce = exactlyOnce;
  }

  List<String> rows() {
    return List.copyOf(visible);
  }

  /** Acknowledges one of the barriers that wait, if any does. */
  void acknowledge(Random random) {
    if (!acknowledgements.isEmpty() && !faults.hasKilled()) {
      acknowledgements.remove(random.nextInt(acknowledgements.size())).run();
    }
  }

  @Override
  public String description() {
    return "SimulatedSink";
  }

  @Override
  public void validate(SinkInput input) {}

  @Override
  public SinkRun start(SinkInput input) {
    return new Run();
  }

  @Override
  public Optional<ExactlyOnce> exactlyOnce() {
    return exactlyOnce
        ? Optional.of((input, flowId, interval) -> new Transactions(flowId))
        : Optional.empty();
  }

  private void pass(String point) {
    try {
      faults.pass(point);
    } catch (IOException e) {
      throw new TransientFault("SINK_AWAY", "The sink did not answer.", e);
    }
  }

  private class Run implements SinkRun {
    void deliver(long checkpointId, List<String> rows) {
      visible.addAll(rows);
    }

    @Override
    public SinkWriter openWriter(int taskIndex, WriterContext context) {
      List<String> unsent = new ArrayList<>();
      return new SinkWriter() {
        @Override
        public void write(Row row) {
          unsent.add(Results.key(row));
        }

        @Override
        public void flush() {}

        @Override
        public CompletableFuture<Void> barrier(long checkpointId) {
          List<String> rows = List.copyOf(unsent);
          unsent.clear();
          CompletableFuture<Void> acknowledged = new CompletableFuture<>();
          acknowledgements.add(
              () -> {
                deliver(checkpointId, rows);
                acknowledged.complete(null);
              });
          return acknowledged;
        }

        @Override
        public void close() {
          if (!exactlyOnce) {
            // Some rows get through although no checkpoint covers them.
            visible.addAll(unsent.subList(0, unsent.size() / 2));
          }
          unsent.clear();
          acknowledgements.clear();
        }
      };
    }
  }

  private final class Transactions extends Run implements CommittingRun {
    private final UUID flowId;
    private final Map<Long, List<String>> staged = new HashMap<>();

    Transactions(UUID flowId) {
      this.flowId = flowId;
    }

    @Override
    void deliver(long checkpointId, List<String> rows) {
      staged.computeIfAbsent(checkpointId, unused -> new ArrayList<>()).addAll(rows);
    }

    @Override
    public OptionalLong lastCommit() {
      pass("at a look at the last commit");
      return lastCommits.containsKey(flowId)
          ? OptionalLong.of(lastCommits.get(flowId))
          : OptionalLong.empty();
    }

    @Override
    public void takeOver() {
      pass("at a take-over");
    }

    @Override
    public void commit(long checkpointId) {
      pass("before a commit");
      assertThat(checkpointId)
          .as("the id of a commit")
          .isGreaterThan(lastCommits.getOrDefault(flowId, -1L));
      lastCommits.put(flowId, checkpointId);
      visible.addAll(staged.getOrDefault(checkpointId, List.of()));
      staged.remove(checkpointId);
      pass("after a commit");
    }
  }
}
