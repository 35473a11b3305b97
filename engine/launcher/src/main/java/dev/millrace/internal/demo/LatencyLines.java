package dev.millrace.internal.demo;

import dev.millrace.streaming.Percentiles;
import dev.millrace.streaming.StreamingQueryListener;
import dev.millrace.streaming.StreamingQueryProgress;
import java.io.PrintWriter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Prints a line of rates and latencies for each progress report of one flow. */
final class LatencyLines extends StreamingQueryListener {
  private final String flow;
  private final PrintWriter err;

  LatencyLines(String flow, PrintWriter err) {
    this.flow = flow;
    this.err = err;
  }

  @Override
  public void onQueryProgress(QueryProgressEvent event) {
    StreamingQueryProgress report = event.progress();
    if (flow.equals(report.name()) && report.numInputRows() > 0) {
      err.printf(
          Locale.ROOT,
          "%,6.0f payments/s | latency p50 / p99: in Millrace %s, Kafka to Kafka %s%n",
          report.inputRowsPerSecond(),
          spread(report.latencies().processingLatencyMs()),
          spread(report.latencies().e2eLatencyMs()));
    }
  }

  private static String spread(@Nullable Percentiles millis) {
    return millis == null
        ? "unknown"
        : String.format(Locale.ROOT, "%.2f / %.2f ms", millis.p50(), millis.p99());
  }
}
