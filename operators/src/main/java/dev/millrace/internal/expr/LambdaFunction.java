package dev.millrace.internal.expr;

import dev.millrace.internal.types.DataType;
import java.util.List;
import java.util.stream.Collectors;

/** A lambda, as the argument of a {@link Call}. Its type is that of its body. */
public final class LambdaFunction extends Composite {
  private final int depth;
  private final List<Expr> parameters;
  private final Expr body;

  public LambdaFunction(int depth, List<Expr> parameters, Expr body) {
    this.depth = depth;
    this.parameters = List.copyOf(parameters);
    this.body = body;
  }

  public int depth() {
    return depth;
  }

  public List<Expr> parameters() {
    return parameters;
  }

  public Expr body() {
    return body;
  }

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
  List<Object> attributes() {
    return List.of(depth, parameters);
  }

  @Override
  String spell() {
    return parameters.stream()
        .map(Expr::toString)
        .collect(Collectors.joining(", ", "(", ") -> " + body));
  }
}
