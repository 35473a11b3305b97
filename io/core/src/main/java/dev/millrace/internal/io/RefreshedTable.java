package dev.millrace.internal.io;

import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.types.StructType;
import java.time.Duration;
import java.util.Optional;

/** A table with the option {@code refresh}. */
record RefreshedTable(Table table, Duration interval) implements Table {
  @Override
  public StructType schema() {
    return table.schema();
  }

  @Override
  public String description() {
    return table.description();
  }

  @Override
  public String identity() {
    return table.identity();
  }

  @Override
  public String version() {
    return table.version();
  }

  @Override
  public TableReader open(Counter malformedRecords) {
    return table.open(malformedRecords);
  }

  @Override
  public Optional<Duration> refresh() {
    return Optional.of(interval);
  }

  @Override
  public TableWatch watch() {
    return table.watch();
  }
}
