package dev.millrace.internal.benchmark.kill;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.broker.LocalBroker;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Kills a pipeline again and again while its input arrives, and compares with an undisturbed one.
 */
final class RandomKills {
  private static final int PAYMENTS_PER_LIFE = 4_000;
  private static final int PAYMENTS_PER_MILLISECOND = 1;

  private static final long RUNNING_NANOS = Duration.ofSeconds(1).toNanos();
  private static final int SPARE_KILLS = 10;

  private final long seed;
  private final Random random;
  private final List<Flow> flows;
  private final PrintWriter out;
  private final Map<Phase, Integer> hits = new EnumMap<>(Phase.class);
  private final Map<Phase, Long> spanNanos = new EnumMap<>(Map.of(Phase.RUNNING, RUNNING_NANOS));

  RandomKills(long seed, List<Flow> flows, PrintWriter out) {
    this.flows = flows;
    this.seed = seed;
    this.random = new Random(seed);
    this.out = out;
  }

  /** Says whether every comparison passed. */
  boolean run(int kills, Path folder) throws IOException, InterruptedException {
    try (LocalBroker broker = LocalBroker.start();
        Feed feed = new Feed(broker, seed)) {
      Deployment killed = new Deployment(folder.resolve("killed"), broker, feed, flows);
      for (int done = 0; done < kills || missed().isPresent(); done++) {
        if (done == kills + SPARE_KILLS) {
          throw new IOException("No kill fell " + missed().orElseThrow() + ".");
        }
        Phase aim =
            done < kills ? Phase.values()[done % Phase.values().length] : missed().orElseThrow();
        liveAndDie(killed, feed, done, aim);
      }
      out.printf(
          "%nKills: %s.%n",
          hits.entrySet().stream()
              .map(hit -> hit.getValue() + " " + hit.getKey())
              .collect(joining(", ")));
      killed.catchUp().forEach(client -> out.printf("Used a %s.%n", client));
      Deployment undisturbed = new Deployment(folder.resolve("undisturbed"), broker, feed, flows);
      undisturbed.catchUp();
      return compare(undisturbed, killed);
    }
  }

  private Optional<Phase> missed() {
    return Stream.of(Phase.CHECKPOINT, Phase.RECOVERY)
        .filter(phase -> !hits.containsKey(phase))
        .findFirst();
  }

  private void liveAndDie(Deployment deployment, Feed feed, int number, Phase aim)
      throws IOException, InterruptedException {
    // Drawn first, so that timing has no effect on what the seed gives.
    int occurrence = 1 + random.nextInt(aim == Phase.RECOVERY ? flows.size() : 3 * flows.size());
    double fraction = random.nextDouble();
    long last = (number + 1L) * PAYMENTS_PER_LIFE;
    try (Life life = deployment.start()) {
      // Half waits as a backlog, and the rest arrives while the flows run.
      long first = last - PAYMENTS_PER_LIFE / 2;
      feed.advanceTo(first);
      life.await(
          "the first recovery",
          journal ->
              journal.begun(Phase.RECOVERY) >= (aim == Phase.RECOVERY ? occurrence : flows.size()));
      if (aim != Phase.RECOVERY) {
        life.await("the start", journal -> journal.ended(Phase.RECOVERY) >= flows.size());
      }
      long startNanos = System.nanoTime();
      Runnable trickle =
          () ->
              feed.advanceTo(
                  Math.min(
                      last,
                      first
                          + (System.nanoTime() - startNanos)
                              / 1_000_000
                              * PAYMENTS_PER_MILLISECOND));
      life.await(
          "the moment to kill",
          journal -> {
            trickle.run();
            return switch (aim) {
              case RECOVERY -> true;
              case CHECKPOINT -> journal.begun(aim) >= occurrence;
              // Lets the flows get on, so that later lives have state to restore.
              case RUNNING -> journal.ended(Phase.CHECKPOINT) >= 2 * flows.size();
            };
          });
      // A phase takes about as long as it did last.
      spanNanos.putAll(life.journal().lastNanos());
      long killNanos = System.nanoTime() + (long) (fraction * spanNanos.getOrDefault(aim, 0L));
      life.await(
          "the kill",
          journal -> {
            trickle.run();
            return System.nanoTime() >= killNanos;
          });
      Phase hit = life.kill();
      hits.merge(hit, 1, Integer::sum);
      out.printf(
          "Kill %d fell %s, after %d checkpoints.%n",
          number + 1, hit, life.journal().ended(Phase.CHECKPOINT));
      out.flush();
    }
    feed.advanceTo(last);
  }

  private boolean compare(Deployment undisturbed, Deployment killed) throws IOException {
    Difference.printHeader(out);
    // One reference for all, so that a sink or a client which always loses rows does not pass.
    List<String> expected = undisturbed.output(flows.get(0));
    boolean passed = true;
    for (Flow flow : flows) {
      boolean mayRepeat = flow.delivery() == Flow.Delivery.AT_LEAST_ONCE_KAFKA;
      passed &=
          Difference.between(expected, killed.output(flow))
              .report(flow.name() + ": output", mayRepeat, out);
      passed &=
          Difference.between(undisturbed.state(flow.name()), killed.state(flow.name()))
              .report(flow.name() + ": state", false, out);
    }
    return passed;
  }
}
