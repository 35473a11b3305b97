package dev.millrace.internal.types;

import java.util.List;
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

  /** The types of a struct's fields, of an array's elements, or of a map's keys and values. */
  default List<DataType> memberTypes() {
    if (this instanceof StructType struct) {
      return struct.types();
    }
    if (this instanceof MapType map) {
      return List.of(map.key(), map.value());
    }
    return this instanceof ArrayType array ? List.of(array.element()) : List.of();
  }

  /** This type with other {@link #memberTypes}. */
  default DataType withMemberTypes(List<DataType> members) {
    if (this instanceof StructType struct) {
      return StructType.of(struct.names(), members);
    }
    if (this instanceof MapType) {
      return new MapType(members.get(0), members.get(1));
    }
    return this instanceof ArrayType ? new ArrayType(members.get(0)) : this;
  }
}
