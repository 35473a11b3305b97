package dev.millrace.internal.function;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.types.DataType;
import java.util.List;
import java.util.function.Function;

/** A lambda that waits for the function that takes it to give its parameters their types. */
record UntypedLambda(int parameterCount, Function<List<Expr>, Expr> body) implements Expr {
  @Override
  public DataType type() {
    throw new AnalysisException(
        "INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION",
        "A lambda is allowed only where a function such as `transform` or `filter` takes one.");
  }

  @Override
  public List<Expr> children() {
    return List.of();
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return this;
  }
}
