package dev.millrace.internal.io;

import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.StructType;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Stands for a task: it drives a source or a sink on the test's thread. */
final class Harness implements ReaderContext, WriterContext, AutoCloseable {
  static final StructType SCHEMA = StructType.EMPTY.add("id", INT).add("name", STRING);

  final List<List<Object>> rows = new ArrayList<>();
  final List<String> origins = new ArrayList<>();
  final Counter malformed = new Counter();
  private final List<Split> splits = new ArrayList<>();
  private StructType schema;
  SourceRun run;
  SourceReader reader;

  /** The options are keys and values in turn. */
  static ConnectorSettings settings(Path base, StructType schema, String... options) {
    Map<String, String> all = new HashMap<>();
    for (int i = 0; i < options.length; i += 2) {
      all.put(options[i], options[i + 1]);
    }
    return new ConnectorSettings(
        "test", new Options("the connector `test`", all), schema, base, ZoneOffset.UTC);
  }

  static Harness reading(Source source, Map<String, String> restored, boolean bounded) {
    Harness harness = new Harness();
    harness.schema = source.schema();
    harness.run = source.start(restored, 1, bounded);
    harness.reader = harness.run.openReader(0, harness);
    return harness;
  }

  Harness until(BooleanSupplier done) {
    long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
    while (!done.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left").isPositive();
      if (reader.poll(3) == 0 && !reader.isEnded()) {
        reader.await(10_000_000);
      }
    }
    return this;
  }

  Harness toEnd() {
    return until(reader::isEnded);
  }

  List<Object> column(int index) {
    return rows.stream().map(row -> row.get(index)).toList();
  }

  @Override
  public boolean isUsed(int column) {
    return true;
  }

  @Override
  public int register(Split split) {
    splits.add(split);
    return splits.size() - 1;
  }

  @Override
  public void setCaughtUp(int split, boolean caughtUp) {}

  @Override
  public void finish(int split) {}

  @Override
  public void emit(Row row, int split, long offset, long producedMicros) {
    rows.add(JavaValues.toList(row, schema));
    origins.add(describe(split, offset));
  }

  @Override
  public Counter counter(dev.millrace.internal.operator.Metric metric) {
    return malformed;
  }

  @Override
  public Origin origin() {
    return new Origin();
  }

  @Override
  public String describe(int split, long offset) {
    return splits.get(split).describe(offset);
  }

  @Override
  public void acknowledged(long producedMicros, int count) {}

  @Override
  public void fail(RuntimeException fault) {
    throw fault;
  }

  @Override
  public void close() {
    reader.close();
    run.close();
  }
}
