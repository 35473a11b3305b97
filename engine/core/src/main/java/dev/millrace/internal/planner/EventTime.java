package dev.millrace.internal.planner;

import static dev.millrace.internal.types.AtomicType.BIGINT;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.Retype;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.types.StructType;

/** Reads the columns that {@link LogicalPlan#eventTimes} names. */
final class EventTime {
  private EventTime() {}

  /** The microseconds that the watermark is compared with: a TIMESTAMP's, or a window's last. */
  static Expr micros(Expressions sql, Expr column) {
    return column.type() instanceof StructType
        ? sql.call("-", Retype.of(sql.field(column, "end"), BIGINT), Literal.of(1L, BIGINT))
        : Retype.of(column, BIGINT);
  }
}
