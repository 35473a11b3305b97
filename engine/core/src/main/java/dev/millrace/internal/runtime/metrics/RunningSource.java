package dev.millrace.internal.runtime.metrics;

import dev.millrace.internal.io.SourceRun;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A source in one run of a flow.
 *
 * @param key the name of its positions in a checkpoint
 */
public record RunningSource(
    int stage, String key, String description, SourceRun run, Map<String, String> startPositions) {

  /** How far the tasks that made these reports have read. */
  public Map<String, String> positions(Collection<TaskReport> reports) {
    Map<String, String> positions = new TreeMap<>(startPositions);
    readings(reports).forEach(reading -> positions.putAll(reading.positions()));
    return positions;
  }

  List<TaskReport.Reading> readings(Collection<TaskReport> reports) {
    return reports.stream()
        .flatMap(report -> Stream.ofNullable(report.reading()))
        .filter(reading -> reading.stage() == stage)
        .toList();
  }
}
