package dev.millrace.internal.runtime.metrics;

import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/** A flow's three latencies since the last report, in microseconds, exact to 1%. */
public final class LatencyRecorder {
  /** Above 140 years: a replayed record may be of any age. */
  private static final long MAX_MICROS = 1L << 52;

  private static final int DIGITS = 2;

  private final Histogram processing = new Histogram(MAX_MICROS, DIGITS);
  private final Histogram queuing = new Histogram(MAX_MICROS, DIGITS);
  private final Recorder endToEnd = new Recorder(MAX_MICROS, DIGITS);

  /** The latencies of one stretch of time. */
  record Interval(Histogram processing, Histogram queuing, Histogram endToEnd) {}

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

  synchronized Interval takeInterval() {
    Interval interval =
        new Interval(processing.copy(), queuing.copy(), endToEnd.getIntervalHistogram());
    processing.reset();
    queuing.reset();
    return interval;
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
