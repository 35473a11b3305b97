package dev.millrace.internal.benchmark.kill;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a process has said about itself so far: the runtime's debug lines and progress reports. */
final class Journal {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern EVENT =
      Pattern.compile("The flow `(\\w+)` (begins|ends) (recovery|checkpoint)");

  private static final Pattern CLIENT = Pattern.compile("Opened a (\\w+ for .*)\\.");

  private final Set<String> clients = new TreeSet<>();
  private final Map<String, Open> openByFlow = new HashMap<>();
  private final Map<Phase, Integer> begun = new EnumMap<>(Phase.class);
  private final Map<Phase, Integer> ended = new EnumMap<>(Phase.class);
  private final Map<Phase, Long> lastNanos = new EnumMap<>(Phase.class);
  private final Map<String, JsonNode> progressByFlow = new TreeMap<>();
  private long rowsWritten;

  private record Open(Phase phase, long sinceNanos) {}

  void add(String line) throws IOException {
    Matcher event = EVENT.matcher(line);
    Matcher client = CLIENT.matcher(line);
    if (line.startsWith("{")) {
      JsonNode report = JSON.readTree(line);
      progressByFlow.put(report.path("name").asText(), report);
      rowsWritten += report.at("/sink/numOutputRows").asLong();
    } else if (client.find()) {
      clients.add(client.group(1));
    } else if (event.find()) {
      Phase phase = Phase.valueOf(event.group(3).toUpperCase(Locale.ROOT));
      if (event.group(2).equals("begins")) {
        begun.merge(phase, 1, Integer::sum);
        openByFlow.put(event.group(1), new Open(phase, System.nanoTime()));
      } else {
        ended.merge(phase, 1, Integer::sum);
        lastNanos.put(
            phase,
            System.nanoTime() - requireNonNull(openByFlow.remove(event.group(1))).sinceNanos());
      }
    }
  }

  /** A recovery of any flow goes before a checkpoint of any. */
  Phase phase() {
    return openByFlow.values().stream()
        .map(Open::phase)
        .max(Comparator.naturalOrder())
        .orElse(Phase.RUNNING);
  }

  int begun(Phase phase) {
    return begun.getOrDefault(phase, 0);
  }

  int ended(Phase phase) {
    return ended.getOrDefault(phase, 0);
  }

  /** How long the latest whole one of each phase took. */
  Map<Phase, Long> lastNanos() {
    return lastNanos;
  }

  /** The latest report of each flow. */
  Map<String, JsonNode> progress() {
    return progressByFlow;
  }

  /** Which class reads or writes for each Kafka connector. */
  Set<String> clients() {
    return clients;
  }

  long rowsWritten() {
    return rowsWritten;
  }
}
