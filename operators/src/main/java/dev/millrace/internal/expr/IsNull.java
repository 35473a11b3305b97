package dev.millrace.internal.expr;

import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import java.util.List;

/** Whether a value is NULL. */
public final class IsNull extends Composite {
  private final Expr value;

  public IsNull(Expr value) {
    this.value = value;
  }

  public Expr value() {
    return value;
  }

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
  List<Object> attributes() {
    return List.of();
  }

  @Override
  String spell() {
    return "(" + value + " IS NULL)";
  }
}
