package dev.millrace.internal.io;

import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.types.StructType;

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
}
