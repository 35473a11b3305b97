package dev.millrace.internal.types;

/** A sequence of values of one type. */
public record ArrayType(DataType element) implements DataType {
  @Override
  public String simpleString() {
    return "array<" + element.simpleString() + ">";
  }

  @Override
  public String sql() {
    return "ARRAY<" + element.sql() + ">";
  }

  @Override
  public Carrier carrier() {
    return Carrier.ROW;
  }
}
