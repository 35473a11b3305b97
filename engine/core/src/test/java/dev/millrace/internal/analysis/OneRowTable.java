package dev.millrace.internal.analysis;

import static dev.millrace.internal.types.AtomicType.BOOLEAN;
import static dev.millrace.internal.types.AtomicType.STRING;

import dev.millrace.internal.aggregate.Aggregates;
import dev.millrace.internal.aggregate.Decomposition;
import dev.millrace.internal.aggregate.Part;
import dev.millrace.internal.expr.AggregateCall;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.sql.SqlParser;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An analyzer that knows a table {@code t} of one row, and the values that its plans give. */
final class OneRowTable {
  static final Expressions SQL = new Expressions(ZoneOffset.UTC, SqlParser::dataType);

  final Catalog catalog = new Catalog();
  final Analyzer analyzer = new Analyzer(catalog, SQL);

  OneRowTable() {
    catalog.register(
        "t",
        plan("SELECT 1 a, 20 b, 'x' s, named_struct('X', 3, 'y', named_struct('z', 4, 'w', 5)) v"));
  }

  LogicalPlan plan(String sql) {
    return analyzer.analyze(SqlParser.query(sql));
  }

  /** The schema and the row, as Spark prints them. */
  static String answer(LogicalPlan plan) {
    return plan.schema().simpleString()
        + " "
        + row(plan)
            .map(
                values ->
                    SQL.fold(SQL.cast(SQL.struct(plan.schema().names(), values), STRING))
                        .orElseThrow()
                        .value())
            .orElse("no row");
  }

  private static Optional<List<Expr>> row(LogicalPlan plan) {
    if (plan instanceof LogicalPlan.Project project) {
      return row(project.input()).map(row -> values(project.expressions(), row));
    }
    if (plan instanceof LogicalPlan.Filter filter) {
      return row(filter.input())
          .filter(row -> value(filter.condition(), row).equals(Literal.of(true, BOOLEAN)));
    }
    if (plan instanceof LogicalPlan.Aggregate aggregate) {
      return row(aggregate.input())
          .map(
              row ->
                  values(
                      Stream.concat(
                              aggregate.keys().stream(),
                              aggregate.aggregates().stream().map(OneRowTable::ofOneRow))
                          .toList(),
                      row));
    }
    return plan instanceof LogicalPlan.Watermark watermark
        ? row(watermark.input())
        : Optional.of(List.of());
  }

  private static Expr ofOneRow(AggregateCall call) {
    Decomposition decomposition = Aggregates.decompose(SQL, call);
    return decomposition
        .result()
        .apply(decomposition.parts().stream().map(Part::ofOneRow).toList());
  }

  private static List<Expr> values(List<Expr> expressions, List<Expr> row) {
    return expressions.stream().map(expression -> value(expression, row)).toList();
  }

  private static Expr value(Expr expression, List<Expr> row) {
    return SQL.fold(
            expression.rewrite(
                node -> node instanceof ColumnRef column ? row.get(column.index()) : node))
        .orElseThrow();
  }
}
