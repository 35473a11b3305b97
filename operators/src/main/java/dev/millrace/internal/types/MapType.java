package dev.millrace.internal.types;

/** Entries in the order they were added; keys are never NULL. */
public record MapType(DataType key, DataType value) implements DataType {
  @Override
  public String simpleString() {
    return "map<" + key.simpleString() + "," + value.simpleString() + ">";
  }

  @Override
  public String sql() {
    return "MAP<" + key.sql() + ", " + value.sql() + ">";
  }

  @Override
  public Carrier carrier() {
    return Carrier.ROW;
  }
}
