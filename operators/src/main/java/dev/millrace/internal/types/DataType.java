package dev.millrace.internal.types;

import java.util.Locale;

/** A SQL type. Every type is nullable. */
public sealed interface DataType
    permits AtomicType, DecimalType, IntervalType, ArrayType, MapType, StructType {
  /** The name that {@code typeof} gives, such as {@code array<decimal(5,2)>}. */
  String simpleString();

  Carrier carrier();

  /** The name as errors and DDL spell it. */
  default String sql() {
    return simpleString().toUpperCase(Locale.ROOT);
  }
}
