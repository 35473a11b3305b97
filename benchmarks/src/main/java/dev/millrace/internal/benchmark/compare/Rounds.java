package dev.millrace.internal.benchmark.compare;

import dev.millrace.internal.benchmark.engine.Engine;
import dev.millrace.internal.benchmark.engine.Floor;
import dev.millrace.internal.benchmark.engine.Measure;
import dev.millrace.internal.benchmark.result.Figure;
import dev.millrace.internal.benchmark.result.Outcome;
import dev.millrace.internal.benchmark.result.Outcome.Status;
import dev.millrace.internal.benchmark.result.Result;
import dev.millrace.internal.benchmark.result.Results;
import dev.millrace.internal.benchmark.trial.Bench;
import dev.millrace.internal.benchmark.trial.Sizes;
import dev.millrace.internal.benchmark.workload.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Gives engines their turns, and appends each result at once. Trials that the file already holds
 * are not run again, unless they failed.
 *
 * @param contenders how many peers go on after the first round, or -1 if every engine does
 */
record Rounds(
    List<Engine> engines,
    int count,
    int contenders,
    Sizes sizes,
    String setup,
    Results results,
    Path logs,
    PrintWriter progress) {
  void run(Bench bench, Measure measure, Workload workload)
      throws IOException, InterruptedException {
    List<Engine> order =
        new ArrayList<>(engines.stream().filter(engine -> engine.does(workload)).toList());
    boolean warm = measure.rate() == 0 || sizes.warmUpSeconds() == 0;
    for (int round = 1; round <= count; round++) {
      for (Engine engine : order) {
        if (isDue(measure, workload, engine.name(), round)) {
          if (!warm) {
            warmUp(bench, measure, workload);
            warm = true;
          }
          runTrial(bench, measure, workload, engine, round);
        }
      }
      Collections.reverse(order); // So that a drift of the machine favours nobody.
    }
  }

  /** Otherwise the first engine would pay for compiling the broker and the harness. */
  private void warmUp(Bench bench, Measure measure, Workload workload)
      throws IOException, InterruptedException {
    Sizes brief = new Sizes(sizes.records(), sizes.drainSeconds(), 0, sizes.windowSeconds());
    bench.run(new Floor(), workload, measure, brief, logs.resolve("warm-up.log"));
  }

  private void runTrial(Bench bench, Measure measure, Workload workload, Engine engine, int round)
      throws IOException, InterruptedException {
    String title = "%s-%s-%s-%d".formatted(measure, workload.name(), engine.name(), round);
    Path log = logs.resolve(title + ".log");
    Outcome outcome = bench.run(engine, workload, measure, sizes, log);
    results.append(
        new Result(Result.VERSION, measure, workload.name(), engine.name(), round, setup, outcome));
    progress.printf(
        "%tT %s: %s%s%n",
        LocalTime.now(ZoneId.systemDefault()),
        title,
        outcome.summary(),
        outcome.status() == Status.FAILED ? " See " + log : "");
  }

  boolean isDue(Measure measure, Workload workload, String engine, int round) {
    boolean settled =
        results.of(measure, workload.name(), engine).stream()
            .anyMatch(
                result ->
                    result.outcome().status() == Status.REFUSED
                        || (result.round() == round && result.outcome().status().counts()));
    return !settled && (round == 1 || contends(measure, workload, engine));
  }

  /** The peers are ranked by their first round, so that the choice stays the same. */
  private boolean contends(Measure measure, Workload workload, String engine) {
    return contenders < 0
        || engine.equals(Engine.MILLRACE)
        || engine.equals(Engine.WIRE)
        || results
            .ofRound(1)
            .rankedPeers(measure, workload.name(), Figure.headline(measure))
            .stream()
            .limit(contenders)
            .anyMatch(engine::equals);
  }
}
