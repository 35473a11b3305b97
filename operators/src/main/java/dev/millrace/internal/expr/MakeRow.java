package dev.millrace.internal.expr;

import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.util.List;
import java.util.stream.Collectors;

/** A struct, an array, or a map of keys known to be valid, from its members. It is never NULL. */
public final class MakeRow extends Composite {
  private final List<Expr> members;
  private final DataType type;

  public MakeRow(List<Expr> members, DataType type) {
    this.members = List.copyOf(members);
    this.type = type;
  }

  public List<Expr> members() {
    return members;
  }

  @Override
  public DataType type() {
    return type;
  }

  @Override
  public List<Expr> children() {
    return members;
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return new MakeRow(children, type);
  }

  @Override
  List<Object> attributes() {
    return List.of(type);
  }

  @Override
  String spell() {
    String name = type instanceof StructType ? "struct" : type instanceof MapType ? "map" : "array";
    return members.stream().map(Expr::toString).collect(Collectors.joining(", ", name + "(", ")"));
  }
}
