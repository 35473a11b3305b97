package dev.millrace.internal.demo;

import dev.millrace.streaming.Percentiles;
import dev.millrace.streaming.StreamingQueryListener;
import dev.millrace.streaming.StreamingQueryProgress;
import java.io.PrintWriter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Prints a line of rates and latencies for each progress report. */
final class LatencyLines extends StreamingQueryListener {
  private final PrintWriter err;

  LatencyLines(PrintWriter err) {
    this.err = err;
  }

  @Override
  public void onQueryProgress(QueryProgressEvent event) {
    StreamingQueryProgress report = event.progress();
    if (report.numInputRows() > 0) {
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
        ? "(no alert)"
        : String.format(Locale.ROOT, "%.2f / %.2f ms", millis.p50(), millis.p99());
  }
}
