package dev.millrace.internal.benchmark.micro;

import dev.millrace.internal.benchmark.scratch.ScratchFolder;
import dev.millrace.internal.benchmark.workload.GroupedSum;
import dev.millrace.internal.benchmark.workload.Payments;
import dev.millrace.internal.runtime.Flows;
import dev.millrace.streaming.StreamingQuery;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The grouped sum on the real runtime: JSON bytes in, across rings, through checkpointed state, to
 * JSON bytes out. The time is the wall clock's for a record, with three task threads at work.
 */
@Warmup(iterations = 4, time = 3)
@Measurement(iterations = 5, time = 3)
public class FlowBenchmark extends Defaults {
  private static final int BURST_ROWS = 50_000;
  private static final int DISTINCT_ROWS = 1_000_000;
  private static final long CHECK_NANOS = 200_000;

  /** The first fits in the processor's cache, and the second does not. */
  @Param({"10000", "500000"})
  public int users;

  private final CountingSink sink = new CountingSink();
  private Replay source;
  private ScratchFolder folder;
  private StreamingQuery flow;

  @Setup
  public void start() throws IOException, InterruptedException {
    source = Replay.ofJson(new Payments(DISTINCT_ROWS, users));
    folder = ScratchFolder.create();
    // With one shuffle partition the planner would fuse the stages, and leave no ring.
    flow =
        Flows.start(
            source.plan(
                new GroupedSum().sql(),
                sink,
                Map.of("spark.sql.shuffle.partitions", "2"),
                folder.path()),
            List.of());
    source.allow(DISTINCT_ROWS); // Every key exists before anything is measured.
    flow.processAllAvailable();
  }

  @TearDown
  public void stop() {
    flow.stop();
    folder.close();
  }

  @Benchmark
  @OperationsPerInvocation(BURST_ROWS)
  public void groupedSum() {
    long total = source.allow(BURST_ROWS);
    while (sink.rows() < total) {
      if (!flow.isActive()) {
        throw flow.exception().orElseThrow();
      }
      LockSupport.parkNanos(CHECK_NANOS);
    }
  }
}
