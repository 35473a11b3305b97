package dev.millrace.internal.expr;

import dev.millrace.internal.types.DataType;
import java.util.List;

/** The same stored value under another type, such as an INT as a BIGINT or a STRING as BINARY. */
public final class Retype extends Composite {
  private final Expr value;
  private final DataType type;

  public Retype(Expr value, DataType type) {
    this.value = value;
    this.type = type;
  }

  public Expr value() {
    return value;
  }

  @Override
  public DataType type() {
    return type;
  }

  /** The types must have the same carrier, go from an int to a long, or go from VOID. */
  public static Expr of(Expr value, DataType type) {
    if (value.type().equals(type)) {
      return value;
    }
    return value instanceof Literal literal
        ? new Literal(literal.row(), type)
        : new Retype(value, type);
  }

  @Override
  public List<Expr> children() {
    return List.of(value);
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return new Retype(children.get(0), type);
  }

  @Override
  List<Object> attributes() {
    return List.of(type);
  }

  @Override
  String spell() {
    return "CAST(" + value + " AS " + type.sql() + ")";
  }
}
