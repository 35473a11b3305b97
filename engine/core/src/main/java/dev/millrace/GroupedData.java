package dev.millrace;

import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Query;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Rows in groups. Each aggregate gives the keys first, then its results. */
public final class GroupedData {
  private final DataFrame rows;
  private final List<Expression> keys;

  GroupedData(DataFrame rows, List<Expression> keys) {
    this.rows = rows;
    this.keys = keys;
  }

  public DataFrame agg(Column aggregate, Column... more) {
    return aggregate(Stream.concat(Stream.of(aggregate), Stream.of(more)));
  }

  /** The number of rows, in a column named {@code count}. */
  public DataFrame count() {
    return agg(Functions.count("*").alias("count"));
  }

  public DataFrame sum(String column, String... more) {
    return each(Functions::sum, column, more);
  }

  public DataFrame avg(String column, String... more) {
    return each(Functions::avg, column, more);
  }

  public DataFrame min(String column, String... more) {
    return each(Functions::min, column, more);
  }

  public DataFrame max(String column, String... more) {
    return each(Functions::max, column, more);
  }

  private DataFrame each(UnaryOperator<Column> function, String column, String... more) {
    return aggregate(Stream.of(Column.named(column, more)).map(function));
  }

  private DataFrame aggregate(Stream<Column> aggregates) {
    List<Expression> expressions = Column.expressions(aggregates.toArray(Column[]::new));
    return rows.then(input -> new Query.GroupBy(input, keys, expressions));
  }
}
