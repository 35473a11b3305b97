package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Query;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.types.AtomicType;
import java.time.Duration;
import java.util.List;

/** WATERMARK, and a DataFrame's {@code withWatermark}. */
final class WatermarkClause {
  private WatermarkClause() {}

  static Relation apply(Expressions sql, Relation input, Query.Watermark watermark) {
    Expression eventTime = watermark.eventTime();
    Scope scope =
        new Scope.OfRow(
            input,
            "MISSING_GROUP_BY",
            "cannot be the event time of a single row. Compute it in a subquery.");
    Expr time = new ExpressionResolver(sql, scope).resolve(eventTime);
    if (time.type() != AtomicType.TIMESTAMP) {
      throw new AnalysisException(
              "EVENT_TIME_IS_NOT_ON_TIMESTAMP_TYPE",
              "The event time must be a TIMESTAMP, but it is %s. Cast it."
                  .formatted(time.type().sql()))
          .at(eventTime.place());
    }
    if (watermark.delay().isNegative()) {
      throw new AnalysisException(
              "INVALID_WATERMARK_DELAY", "The delay of a watermark cannot be negative.")
          .at(eventTime.place());
    }
    if (eventTime instanceof Expression.Alias alias) {
      List<Item> items = input.items();
      String qualifier = items.isEmpty() ? "" : items.get(0).label().qualifier();
      items.add(new Item(time, new Label(alias.name(), qualifier, new Object()), alias.place()));
      return declare(input.project(items), input.width(), watermark.delay());
    }
    if (time instanceof ColumnRef column) {
      return declare(input, column.index(), watermark.delay());
    }
    throw new AnalysisException(
            "REQUIRES_EXPLICIT_NAME_IN_WATERMARK_CLAUSE",
            "The event time must be a column of its own. Name this one with AS, or select it first.")
        .at(eventTime.place());
  }

  private static Relation declare(Relation input, int column, Duration delay) {
    return input.then(new LogicalPlan.Watermark(input.plan(), column, delay));
  }
}
