package dev.millrace.internal.types;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Named fields: the type of a struct, and the schema of a row. */
public record StructType(List<Field> fields) implements DataType {
  public static final StructType EMPTY = new StructType(List.of());

  /** One field or column. */
  public record Field(String name, DataType type) {}

  public StructType {
    fields = List.copyOf(fields);
  }

  public static StructType of(List<String> names, List<DataType> types) {
    return new StructType(
        IntStream.range(0, names.size())
            .mapToObj(i -> new Field(names.get(i), types.get(i)))
            .toList());
  }

  public StructType add(String name, DataType type) {
    return concat(new StructType(List.of(new Field(name, type))));
  }

  public StructType concat(StructType other) {
    return new StructType(Stream.concat(fields.stream(), other.fields.stream()).toList());
  }

  public int size() {
    return fields.size();
  }

  public String name(int index) {
    return fields.get(index).name();
  }

  public DataType type(int index) {
    return fields.get(index).type();
  }

  public List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  public List<DataType> types() {
    return fields.stream().map(Field::type).toList();
  }

  /** The first field of this name in any letter case, or -1. */
  public int indexOf(String name) {
    return IntStream.range(0, size())
        .filter(i -> name(i).equalsIgnoreCase(name))
        .findFirst()
        .orElse(-1);
  }

  @Override
  public String simpleString() {
    return fields.stream()
        .map(field -> field.name() + ":" + field.type().simpleString())
        .collect(Collectors.joining(",", "struct<", ">"));
  }

  @Override
  public String sql() {
    return fields.stream()
        .map(field -> field.name() + ": " + field.type().sql())
        .collect(Collectors.joining(", ", "STRUCT<", ">"));
  }

  @Override
  public Carrier carrier() {
    return Carrier.ROW;
  }
}
