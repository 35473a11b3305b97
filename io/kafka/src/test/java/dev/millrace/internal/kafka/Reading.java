package dev.millrace.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.io.ConnectorSettings;
import dev.millrace.internal.io.Connectors;
import dev.millrace.internal.io.ReaderContext;
import dev.millrace.internal.io.Source;
import dev.millrace.internal.io.SourceReader;
import dev.millrace.internal.io.SourceRun;
import dev.millrace.internal.io.Split;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Row;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** A run of a Kafka source whose only task is the test's thread. */
final class Reading implements ReaderContext, AutoCloseable {
  final List<List<Object>> rows = new ArrayList<>();
  final Map<Integer, Boolean> caughtUp = new HashMap<>();
  final Source source;
  final SourceRun run;
  final SourceReader reader;
  private int splits;

  Reading(Source source, Map<String, String> restored, boolean bounded) {
    this.source = source;
    this.run = source.start(restored, 1, bounded);
    this.reader = run.openReader(0, this);
  }

  /** The options are keys and values in turn; the shared broker is the default. */
  static ConnectorSettings settings(String... options) {
    Map<String, String> all = new HashMap<>();
    for (int i = 0; i < options.length; i += 2) {
      all.put(options[i], options[i + 1]);
    }
    all.computeIfAbsent(
        "kafka.bootstrap.servers", unused -> LocalBroker.shared().bootstrapServers());
    return new ConnectorSettings(
        "events", new Options("the connector `events`", all), null, Path.of("."), ZoneOffset.UTC);
  }

  static Source source(String... options) {
    return Connectors.source("kafka", settings(options));
  }

  Reading until(BooleanSupplier done) {
    await()
        .atMost(Duration.ofSeconds(30))
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .until(
            () -> {
              if (reader.poll(2) == 0) {
                reader.await(20_000_000);
              }
              return done.getAsBoolean();
            });
    return this;
  }

  Reading toEnd() {
    return until(reader::isEnded);
  }

  List<String> values() {
    return rows.stream()
        .map(row -> row.get(1) == null ? null : new String((byte[]) row.get(1), UTF_8))
        .toList();
  }

  Map<String, String> positions() {
    Map<String, String> positions = new HashMap<>(run.startPositions());
    positions.putAll(reader.positions());
    return positions;
  }

  @Override
  public boolean isUsed(int column) {
    return true;
  }

  @Override
  public int register(Split split) {
    return splits++;
  }

  @Override
  public void setCaughtUp(int split, boolean value) {
    caughtUp.put(split, value);
  }

  @Override
  public void finish(int split) {}

  @Override
  public void emit(Row row, int split, long offset, long producedMicros) {
    rows.add(JavaValues.toList(row, source.schema()));
  }

  @Override
  public Counter counter(dev.millrace.internal.operator.Metric metric) {
    return new Counter();
  }

  @Override
  public void close() {
    reader.close();
    run.close();
  }
}
