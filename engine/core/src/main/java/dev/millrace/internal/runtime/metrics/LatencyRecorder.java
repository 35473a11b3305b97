package dev.millrace.internal.runtime.metrics;

import dev.millrace.streaming.Latencies;
import dev.millrace.streaming.Percentiles;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;
import org.jspecify.annotations.Nullable;

/** A flow's three latencies since the last report, in microseconds, exact to 1%. */
public final class LatencyRecorder {
  /** Above 140 years: a replayed record may be of any age. */
  private static final long MAX_MICROS = 1L << 52;

  private static final int DIGITS = 2;

  private final Histogram processing = new Histogram(MAX_MICROS, DIGITS);
  private final Histogram queuing = new Histogram(MAX_MICROS, DIGITS);
  private final Recorder endToEnd = new Recorder(MAX_MICROS, DIGITS);

  private Histogram endToEndInterval = endToEnd.getIntervalHistogram();

  /** One task's share, recorded with plain stores and handed over when the task reports. */
  public final class OfTask {
    private final Histogram ownProcessing = new Histogram(MAX_MICROS, DIGITS);
    private final Histogram ownQueuing = new Histogram(MAX_MICROS, DIGITS);

    public void recordProcessing(long micros, int rows) {
      ownProcessing.recordValueWithCount(clamp(micros), rows);
    }

    public void recordQueuing(long micros) {
      ownQueuing.recordValue(clamp(micros));
    }

    public void handOver() {
      synchronized (LatencyRecorder.this) {
        move(ownProcessing, processing);
        move(ownQueuing, queuing);
      }
    }
  }

  public OfTask forTask() {
    return new OfTask();
  }

  /** Any thread may call it; it never waits. */
  public void recordEndToEnd(long micros, int rows) {
    endToEnd.recordValueWithCount(clamp(micros), rows);
  }

  /** Starts the next stretch. */
  synchronized Latencies takeLatencies() {
    endToEndInterval = endToEnd.getIntervalHistogram(endToEndInterval);
    Latencies latencies =
        Latencies.builder()
            .processingLatencyMs(percentiles(processing))
            .sourceQueuingLatencyMs(percentiles(queuing))
            .e2eLatencyMs(percentiles(endToEndInterval))
            .build();
    processing.reset();
    queuing.reset();
    return latencies;
  }

  private static @Nullable Percentiles percentiles(Histogram micros) {
    return micros.getTotalCount() == 0
        ? null
        : Percentiles.of(percentile -> micros.getValueAtPercentile(percentile) / 1e3);
  }

  private static void move(Histogram from, Histogram to) {
    if (from.getTotalCount() > 0) {
      to.add(from);
      from.reset();
    }
  }

  /** A producer's clock may be ahead of ours. */
  private static long clamp(long micros) {
    return Math.max(0, Math.min(micros, MAX_MICROS));
  }
}
