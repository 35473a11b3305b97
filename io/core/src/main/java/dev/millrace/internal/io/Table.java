package dev.millrace.internal.io;

import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.types.StructType;
import java.time.Duration;
import java.util.Optional;

/** A finite set of rows outside the engine, such as reference data, that is read whole. */
public interface Table {
  StructType schema();

  /** For progress reports and {@code explain}; never holds a secret. */
  String description();

  /** A default name, made from what is read. */
  String identity();

  /** Text that changes whenever the rows may have changed. Far cheaper than reading them. */
  String version();

  /** Starts a reading of all rows, whose order is fixed for one {@link #version}. */
  TableReader open(Counter malformedRecords);

  /** How often a join looks for changes; empty to keep the rows that it read at the start. */
  default Optional<Duration> refresh() {
    return Optional.empty();
  }

  default TableWatch watch() {
    return new VersionWatch(this);
  }
}
