package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.logical.Join;
import dev.millrace.internal.types.AtomicType;
import java.util.List;

/** WHERE, and a DataFrame's {@code filter}. */
final class WhereClause {
  private WhereClause() {}

  static Scope scope(Relation input) {
    return new Scope.OfRow(
        input,
        "INVALID_WHERE_CONDITION",
        "cannot be used in WHERE, which tests single rows. Test it in HAVING.");
  }

  static Relation apply(Expressions sql, Relation from, Expression condition) {
    Relation input = TimeWindows.assign(sql, from, List.of(condition));
    Expr test = new ExpressionResolver(sql, scope(input)).resolve(condition);
    if (test.type() != AtomicType.BOOLEAN) {
      throw new AnalysisException(
              "DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN",
              "A filter must be BOOLEAN, but this one is %s. Compare it with something."
                  .formatted(test.type().sql()))
          .at(condition.place());
    }
    return TimeWindows.unassigned(input.then(Join.filter(input.plan(), test)));
  }
}
