package dev.millrace.internal.cast;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.CastRules;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.types.DataType;

/** Builds every cast, and refuses those that Spark refuses in ANSI mode. */
public final class AnsiCastRules implements CastRules {
  @Override
  public Expr cast(Expressions expressions, Expr value, DataType target, boolean orNull) {
    if (!CastTable.allows(value.type(), target, orNull)) {
      throw CastTable.refusal(value.type(), target, orNull);
    }
    return new CastBuilder(expressions, orNull).build(value, target);
  }
}
