package dev.millrace.internal.benchmark.result;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.internal.benchmark.engine.Engine;
import dev.millrace.internal.benchmark.engine.Measure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The trials of a run, kept in a file of JSON lines. A later line replaces one of the same round.
 */
public final class Results {
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(
              DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

  private final Path file;
  private final List<Result> all = new ArrayList<>();

  /** Reads the file if it exists. */
  public Results(Path file) throws IOException {
    this.file = file;
    List<String> lines = Files.exists(file) ? Files.readAllLines(file) : List.of();
    for (int line = 0; line < lines.size(); line++) {
      if (!lines.get(line).isBlank()) {
        remember(parse(lines.get(line), line + 1));
      }
    }
  }

  private Results(Path file, List<Result> part) {
    this.file = file;
    all.addAll(part);
  }

  public Results ofRound(int round) {
    return new Results(file, all.stream().filter(result -> result.round() == round).toList());
  }

  public void append(Result result) throws IOException {
    Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
    Files.writeString(
        file,
        JSON.writeValueAsString(result) + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
    remember(result);
  }

  public List<Result> all() {
    return Collections.unmodifiableList(all);
  }

  public List<Result> of(Measure measure, String workload, String engine) {
    return all.stream().filter(result -> result.isOf(measure, workload, engine)).toList();
  }

  /** Over the trials whose outputs were right. */
  public Optional<Spread> spread(Measure measure, String workload, String engine, Figure figure) {
    return Spread.of(
        counted(measure, workload, engine)
            .map(outcome -> outcome.figures().get(figure))
            .filter(Objects::nonNull)
            .mapToDouble(Double::doubleValue));
  }

  /** The median latency at each percentile; empty if there is none. */
  public List<Double> curveMs(Measure measure, String workload, String engine) {
    return IntStream.range(0, Outcome.CURVE_PERCENTILES.size())
        .mapToObj(
            point ->
                Spread.of(
                    counted(measure, workload, engine)
                        .map(Outcome::curveMs)
                        .filter(curve -> point < curve.size())
                        .mapToDouble(curve -> curve.get(point))))
        .flatMap(Optional::stream)
        .map(Spread::median)
        .toList();
  }

  /** The peers that have this figure, from the best median to the worst. */
  public List<String> rankedPeers(Measure measure, String workload, Figure figure) {
    Comparator<String> ascending =
        Comparator.comparingDouble(
            peer -> spread(measure, workload, peer, figure).orElseThrow().median());
    return Engine.PEERS.stream()
        .filter(peer -> spread(measure, workload, peer, figure).isPresent())
        .sorted(figure.moreIsBetter() ? ascending.reversed() : ascending)
        .toList();
  }

  private Stream<Outcome> counted(Measure measure, String workload, String engine) {
    return of(measure, workload, engine).stream()
        .map(Result::outcome)
        .filter(outcome -> outcome.status().counts());
  }

  private void remember(Result result) {
    all.removeIf(
        earlier ->
            earlier.round() == result.round()
                && earlier.isOf(result.measure(), result.workload(), result.engine()));
    all.add(result);
  }

  private Result parse(String line, int number) throws IOException {
    String problem =
        "Line %d of %s is not a result of version %d. Remove it, or name another file."
            .formatted(number, file, Result.VERSION);
    try {
      Result result = JSON.readValue(line, Result.class);
      if (result == null || result.version() != Result.VERSION) {
        throw new IOException(problem);
      }
      return result;
    } catch (JsonProcessingException unreadable) {
      throw new IOException(problem, unreadable);
    }
  }
}
