package dev.millrace.internal.benchmark.state;

import dev.millrace.internal.benchmark.micro.CountingSink;
import dev.millrace.internal.benchmark.micro.Replay;
import dev.millrace.internal.planner.FlowConf;
import dev.millrace.internal.runtime.Flows;
import dev.millrace.streaming.StreamingQuery;
import dev.millrace.streaming.StreamingQueryProgress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;
import org.jspecify.annotations.Nullable;

/** One run of a scenario. A wrong result fails the flow, and a missing one the wait for it. */
final class ScenarioRun implements AutoCloseable {
  private static final long SECOND_NANOS = 1_000_000_000;
  private static final long CHECK_NANOS = 1_000_000;
  private static final long PATIENCE_NANOS = 120 * SECOND_NANOS;

  private final Replay source;
  private final CountingSink sink;
  private final StreamingQuery flow;
  private final Recorder latencyNanos = new Recorder(1, PATIENCE_NANOS, 3);
  private volatile @Nullable Timetable timetable;
  private long sent;

  private record Timetable(long firstPosition, long startNanos, int rate) {
    long dueNanos(long position) {
      return startNanos + (position - firstPosition) * SECOND_NANOS / rate;
    }
  }

  /** Returns once the state is restored. With no location, nothing is logged or checkpointed. */
  ScenarioRun(Scenario scenario, int tasks, @Nullable Path location, Duration checkpointInterval) {
    source = scenario.source();
    sink = new CountingSink(() -> result -> arrived(scenario.check(result)));
    Map<String, String> conf =
        Map.of(
            "spark.sql.shuffle.partitions",
            Integer.toString(tasks),
            FlowConf.TRIGGER_INTERVAL,
            checkpointInterval.toMillis() + " milliseconds");
    flow = Flows.start(source.plan(scenario.sql(), sink, conf, location), List.of());
  }

  /** Sends payments as fast as the flow takes them, and waits for their results. */
  void send(long count) {
    allow(count);
    awaitResults();
  }

  /**
   * Sends payments at fixed times, and gives the nanoseconds from each one's time to its result.
   */
  Histogram sendOnSchedule(int rate, int seconds) {
    long first = source.allow(0);
    Timetable times = new Timetable(first, System.nanoTime(), rate);
    timetable = times;
    for (long position = first; position < first + (long) rate * seconds; position++) {
      while (System.nanoTime() < times.dueNanos(position)) {
        LockSupport.parkNanos(times.dueNanos(position) - System.nanoTime());
      }
      allow(1);
    }
    awaitResults();
    timetable = null;
    return latencyNanos.getIntervalHistogram();
  }

  void checkpoint() throws InterruptedException {
    flow.processAllAvailable();
  }

  /** The number of the latest checkpoint that a progress report has seen. */
  long batchId() {
    StreamingQueryProgress progress = flow.lastProgress();
    return progress == null ? 0 : progress.batchId();
  }

  @Override
  public void close() {
    flow.stop();
    throwIfFailed();
  }

  private void allow(long count) {
    sent += count;
    source.allow(count);
  }

  private void arrived(long position) {
    Timetable times = timetable;
    if (times != null) {
      latencyNanos.recordValue(System.nanoTime() - times.dueNanos(position));
    }
  }

  private void awaitResults() {
    long seen = -1;
    long deadlineNanos = 0;
    while (sink.rows() < sent) {
      throwIfFailed();
      if (sink.rows() > seen) {
        seen = sink.rows();
        deadlineNanos = System.nanoTime() + PATIENCE_NANOS;
      } else if (System.nanoTime() > deadlineNanos) {
        throw new IllegalStateException("Only %d of %d results came".formatted(seen, sent));
      }
      LockSupport.parkNanos(CHECK_NANOS);
    }
  }

  private void throwIfFailed() {
    flow.exception()
        .ifPresent(
            failure -> {
              throw failure;
            });
  }
}
