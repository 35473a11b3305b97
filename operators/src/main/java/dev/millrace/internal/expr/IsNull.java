package dev.millrace.internal.expr;

import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import java.util.List;

/** Whether a value is NULL. */
public record IsNull(Expr value) implements Expr {
  @Override
  public DataType type() {
    return AtomicType.BOOLEAN;
  }

  @Override
  public List<Expr> children() {
    return List.of(value);
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return new IsNull(children.get(0));
  }

  @Override
  public String toString() {
    return "(" + value + " IS NULL)";
  }
}
