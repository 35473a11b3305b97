package dev.millrace.internal.expr;

import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.util.List;
import java.util.stream.Collectors;

/** A struct, an array, or a map of keys known to be valid, from its members. It is never NULL. */
public record MakeRow(List<Expr> members, DataType type) implements Expr {
  public MakeRow {
    members = List.copyOf(members);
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
  public String toString() {
    String name = type instanceof StructType ? "struct" : type instanceof MapType ? "map" : "array";
    return members.stream().map(Expr::toString).collect(Collectors.joining(", ", name + "(", ")"));
  }
}
