package dev.millrace.internal.expr;

import dev.millrace.internal.types.DataType;
import java.util.List;
import java.util.stream.Collectors;

/** A lambda, as the argument of a {@link Call}. Its type is that of its body. */
public record LambdaFunction(int depth, List<Expr> parameters, Expr body) implements Expr {
  @Override
  public DataType type() {
    return body.type();
  }

  @Override
  public List<Expr> children() {
    return List.of(body);
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return new LambdaFunction(depth, parameters, children.get(0));
  }

  @Override
  public String toString() {
    return parameters.stream()
        .map(Expr::toString)
        .collect(Collectors.joining(", ", "(", ") -> " + body));
  }
}
