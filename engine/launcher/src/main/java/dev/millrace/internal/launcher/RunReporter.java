package dev.millrace.internal.launcher;

import dev.millrace.streaming.StreamingQueryListener;
import dev.millrace.streaming.StreamingQueryProgress;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Tells the terminal when flows start and end. */
final class RunReporter extends StreamingQueryListener {
  private final PrintWriter err;
  private final boolean printsProgress;
  private final Map<UUID, Totals> flows = new ConcurrentHashMap<>();

  private record Totals(String name, long read, long written) {}

  RunReporter(PrintWriter err, boolean printsProgress) {
    this.err = err;
    this.printsProgress = printsProgress;
  }

  @Override
  public void onQueryStarted(QueryStartedEvent event) {
    flows.put(event.runId(), new Totals(event.name(), 0, 0));
    err.printf("The flow `%s` has started.%n", event.name());
  }

  @Override
  public void onQueryProgress(QueryProgressEvent event) {
    StreamingQueryProgress report = event.progress();
    flows.computeIfPresent(
        report.runId(),
        (id, sum) ->
            new Totals(
                sum.name(),
                sum.read() + report.numInputRows(),
                sum.written() + report.sink().numOutputRows()));
    if (printsProgress) {
      err.println(report.json());
    }
  }

  @Override
  public void onQueryTerminated(QueryTerminatedEvent event) {
    Totals totals = flows.remove(event.runId());
    if (totals != null && event.exception().isEmpty()) {
      err.printf(
          Locale.ROOT,
          "The flow `%s` has ended. Rows read: %,d; written: %,d.%n",
          totals.name(),
          totals.read(),
          totals.written());
    }
  }
}
