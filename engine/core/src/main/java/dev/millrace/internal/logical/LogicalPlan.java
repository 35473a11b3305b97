package dev.millrace.internal.logical;

import dev.millrace.internal.expr.AggregateCall;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.io.Source;
import dev.millrace.internal.types.StructType;
import java.time.Duration;
import java.util.List;

/** A relation whose names and types are settled. Expressions refer to input columns by position. */
public sealed interface LogicalPlan {
  StructType schema();

  /** The relations that this one reads. */
  List<LogicalPlan> inputs();

  /** A relation that reads no other. */
  sealed interface Leaf extends LogicalPlan {
    @Override
    default List<LogicalPlan> inputs() {
      return List.of();
    }
  }

  /** A relation that reads one other. */
  sealed interface Unary extends LogicalPlan {
    LogicalPlan input();

    @Override
    default List<LogicalPlan> inputs() {
      return List.of(input());
    }
  }

  /** A source, under the name that its positions are stored by. */
  record Scan(String name, Source source) implements Leaf {
    @Override
    public StructType schema() {
      return source.schema();
    }
  }

  /** The one row without columns that a SELECT with no FROM reads. */
  record OneRow() implements Leaf {
    @Override
    public StructType schema() {
      return StructType.EMPTY;
    }
  }

  /** One column for each expression. */
  record Project(LogicalPlan input, List<Expr> expressions, StructType schema) implements Unary {}

  /** The rows for which the condition is true. */
  record Filter(LogicalPlan input, Expr condition, StructType schema) implements Unary {
    public Filter(LogicalPlan input, Expr condition) {
      this(input, condition, input.schema());
    }
  }

  /** Declares a TIMESTAMP column to be the event time. */
  record Watermark(LogicalPlan input, int column, Duration delay) implements Unary {
    @Override
    public StructType schema() {
      return input.schema();
    }
  }

  /** The keys, then the aggregates; both are expressions of the input. */
  record Aggregate(
      LogicalPlan input, List<Expr> keys, List<AggregateCall> aggregates, StructType schema)
      implements Unary {}
}
