package dev.millrace.internal.expr;

import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.util.List;

/** A field of a struct; NULL when the struct is. */
public record GetField(Expr struct, int index) implements Expr {
  @Override
  public DataType type() {
    return ((StructType) struct.type()).type(index);
  }

  @Override
  public List<Expr> children() {
    return List.of(struct);
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return new GetField(children.get(0), index);
  }

  @Override
  public String toString() {
    return struct + "." + ((StructType) struct.type()).name(index);
  }
}
