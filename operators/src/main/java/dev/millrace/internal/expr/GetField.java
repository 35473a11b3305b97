package dev.millrace.internal.expr;

import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.util.List;

/** A field of a struct; NULL when the struct is. */
public final class GetField extends Composite {
  private final Expr struct;
  private final int index;

  public GetField(Expr struct, int index) {
    this.struct = struct;
    this.index = index;
  }

  public Expr struct() {
    return struct;
  }

  public int index() {
    return index;
  }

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
  List<Object> attributes() {
    return List.of(index);
  }

  @Override
  String spell() {
    return struct + "." + ((StructType) struct.type()).name(index);
  }
}
