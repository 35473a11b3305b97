package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.aggregate.Aggregates;
import dev.millrace.internal.aggregate.Quantiles;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Expression.Call;
import dev.millrace.internal.ast.Expression.Name;
import dev.millrace.internal.expr.AggregateCall;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.types.AtomicType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Resolves the call of an aggregate function, whose arguments see single rows. */
final class AggregateCalls {
  private AggregateCalls() {}

  static boolean countsRows(Call call) {
    return call.function().equalsIgnoreCase("count")
        && !call.distinct()
        && call.arguments().size() == 1
        && call.arguments().get(0) instanceof Expression.Star star
        && star.target().isEmpty()
        && star.except().isEmpty();
  }

  static AggregateCall resolve(Expressions sql, Scope outer, Call call) {
    if (call.function().equalsIgnoreCase("count")) {
      checkCount(outer.input(), call);
    }
    List<Expr> arguments =
        countsRows(call)
            ? List.of()
            : new ExpressionResolver(sql, new Arguments(outer)).arguments(call);
    if (!arguments.stream().allMatch(AggregateCalls::isDeterministic)) {
      throw new AnalysisException(
          "AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION",
          "An argument of `%s` may differ each time that it is computed. Compute it in a subquery."
              .formatted(call.function()));
    }
    Expression filter = call.filter();
    return Aggregates.call(
        sql,
        call.function(),
        arguments,
        call.distinct(),
        filter == null ? null : filter(sql, outer.input(), filter));
  }

  /**
   * A call as Spark writes it in a column's name, which hides some settings and spells out others.
   */
  static String text(String function, boolean distinct, List<String> arguments) {
    String name = function.equals("array_agg") ? "collect_list" : function;
    List<String> shown = new ArrayList<>(arguments);
    String suffix = "";
    if (shown.size() == 2) {
      switch (name) {
        case "first", "first_value", "last", "last_value", "any_value", "approx_count_distinct" ->
            shown.remove(1);
        case "collect_list", "collect_set" ->
            suffix = shown.remove(1).equals("false") ? " RESPECT NULLS" : "";
        case "approx_percentile", "percentile_approx" ->
            shown.add(String.valueOf(Quantiles.DEFAULT_ACCURACY));
        default -> {}
      }
    }
    return name + (distinct ? "(DISTINCT " : "(") + String.join(", ", shown) + ")" + suffix;
  }

  private static void checkCount(Relation input, Call call) {
    if (call.arguments().isEmpty()) {
      throw new AnalysisException(
          "WRONG_NUM_ARGS.WITH_SUGGESTION",
          "`count` needs an argument. To count rows, write count(*).");
    }
    if (call.arguments().size() == 1
        && call.arguments().get(0) instanceof Expression.Star star
        && !star.target().isEmpty()
        && input.labels().stream().anyMatch(label -> label.isIn(star.target()))) {
      throw new AnalysisException(
          "INVALID_USAGE_OF_STAR_WITH_TABLE_IDENTIFIER_IN_COUNT",
          "Write count(*) to count rows, or list the columns that must not be NULL.");
    }
  }

  private static Expr filter(Expressions sql, Relation input, Expression filter) {
    Scope scope =
        new Scope.OfRow(
            input,
            "INVALID_AGGREGATE_FILTER.CONTAINS_AGGREGATE",
            "cannot be used in FILTER, which tests single rows.");
    Expr condition = new ExpressionResolver(sql, scope).resolve(filter);
    if (condition.type() != AtomicType.BOOLEAN) {
      throw new AnalysisException(
              "INVALID_AGGREGATE_FILTER.NOT_BOOLEAN",
              "FILTER must be BOOLEAN, but this one is %s. Compare it with something."
                  .formatted(condition.type().sql()))
          .at(filter.place());
    }
    return condition;
  }

  static boolean isDeterministic(Expr expression) {
    List<Expr> nodes = new ArrayList<>();
    expression.walk(nodes::add);
    return nodes.stream().allMatch(Expr::deterministic);
  }

  private record Arguments(Scope outer) implements Scope {
    @Override
    public Relation input() {
      return outer.input();
    }

    @Override
    public Optional<Binding> find(Name name) {
      Optional<Binding> column = input().find(name);
      if (column.isEmpty()
          && outer.aliases().stream().anyMatch(name.parts().get(0)::equalsIgnoreCase)) {
        throw new AnalysisException(
            "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC",
            "An aggregate cannot use the alias %s of its own SELECT. Repeat the expression, or compute it in a subquery."
                .formatted(NameErrors.quote(name)));
      }
      return column;
    }

    @Override
    public Expr aggregate(Call call) {
      throw new AnalysisException(
          "NESTED_AGGREGATE_FUNCTION",
          "The aggregate `%s` cannot be an argument of another aggregate."
              .formatted(call.function()));
    }
  }
}
