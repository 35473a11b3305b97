package dev.millrace.internal.launcher;

import dev.millrace.streaming.SourceProgress;
import dev.millrace.streaming.StateOperatorProgress;
import dev.millrace.streaming.StreamingQueryListener;
import dev.millrace.streaming.StreamingQueryProgress;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Tells the terminal when flows start and end. */
final class RunReporter extends StreamingQueryListener {
  private final PrintWriter err;
  private final boolean printsProgress;
  private final Map<UUID, Totals> flows = new ConcurrentHashMap<>();

  private record Totals(
      String name, long read, long written, long malformed, long deadLetters, long late) {}

  RunReporter(PrintWriter err, boolean printsProgress) {
    this.err = err;
    this.printsProgress = printsProgress;
  }

  @Override
  public void onQueryStarted(QueryStartedEvent event) {
    flows.put(event.runId(), new Totals(event.name(), 0, 0, 0, 0, 0));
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
                sum.written() + report.sink().numOutputRows(),
                sum.malformed() + count(report, "numMalformedRecords"),
                sum.deadLetters() + count(report, "numDeadLetters"),
                sum.late()
                    + report.stateOperators().stream()
                        .mapToLong(StateOperatorProgress::numRowsDroppedByWatermark)
                        .sum()));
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
          "The flow `%s` has ended. Rows read: %,d; written: %,d; malformed: %,d; dead letters: %,d%s.%n",
          totals.name(),
          totals.read(),
          totals.written(),
          totals.malformed(),
          totals.deadLetters(),
          totals.late() == 0 ? "" : String.format(Locale.ROOT, "; late: %,d", totals.late()));
    }
  }

  /** The sum of a metric over the sources and the sink. */
  private static long count(StreamingQueryProgress report, String metric) {
    return Stream.concat(
            report.sources().stream().map(SourceProgress::metrics),
            Stream.of(report.sink().metrics()))
        .mapToLong(metrics -> Long.parseLong(metrics.getOrDefault(metric, "0")))
        .sum();
  }
}
