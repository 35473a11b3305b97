package dev.millrace.internal.expr;

import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.util.List;
import java.util.stream.IntStream;

/** A column of the input, by position. */
public record ColumnRef(int index, DataType type) implements Expr {
  /** Every column of the schema, in order. */
  public static List<Expr> allOf(StructType schema) {
    return IntStream.range(0, schema.size())
        .<Expr>mapToObj(i -> new ColumnRef(i, schema.type(i)))
        .toList();
  }

  @Override
  public List<Expr> children() {
    return List.of();
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return this;
  }

  @Override
  public String toString() {
    return "#" + index;
  }
}
