package dev.millrace.internal.runtime;

import dev.millrace.internal.runtime.metrics.RunningSource;
import dev.millrace.internal.runtime.metrics.TaskReport;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** Follows each call of {@code processAllAvailable} until the sources have been read that far. */
final class Drains {
  private final List<RunningSource> sources;
  private final Requests requests;
  private final Map<CompletableFuture<Void>, Predicate<List<TaskReport>>> goals = new HashMap<>();

  Drains(List<RunningSource> sources, Requests requests) {
    this.sources = sources;
    this.requests = requests;
  }

  /** Notes, for each new call, how far the sources reach now. Says whether any call is waiting. */
  boolean update() {
    goals.keySet().removeIf(CompletableFuture::isDone);
    requests.openDrains().forEach(drain -> goals.computeIfAbsent(drain, unused -> presentEnd()));
    return !goals.isEmpty();
  }

  /** The calls whose rows had all been read when these reports were made. */
  List<CompletableFuture<Void>> reachedBy(List<TaskReport> reports) {
    return goals.entrySet().stream()
        .filter(goal -> goal.getValue().test(reports))
        .map(Map.Entry::getKey)
        .toList();
  }

  private Predicate<List<TaskReport>> presentEnd() {
    Predicate<List<TaskReport>> all = reports -> true;
    for (RunningSource source : sources) {
      Predicate<Map<String, String>> passed = source.run().available();
      all = all.and(reports -> passed.test(source.positions(reports)));
    }
    return all;
  }
}
