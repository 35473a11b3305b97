package dev.millrace.internal.expr;

import dev.millrace.internal.types.DataType;
import java.util.List;

/**
 * A parameter of an enclosing lambda.
 *
 * @param depth how many lambdas enclose that one, so that lambdas written alike are equal
 */
public record LambdaParameter(int depth, int position, DataType type) implements Expr {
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
    return "xyz".charAt(position) + (depth == 0 ? "" : Integer.toString(depth));
  }
}
