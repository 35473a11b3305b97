package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.Place;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Query;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.generator.Generator;
import dev.millrace.internal.logical.LogicalPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A select list with its GROUP BY and HAVING, and a DataFrame's {@code groupBy().agg()}. */
final class SelectClause {
  private SelectClause() {}

  static Relation apply(Expressions sql, Relation from, Query.Select select) {
    List<Expression> written = new ArrayList<>(select.items());
    written.addAll(select.groupBy());
    Optional.ofNullable(select.having()).ifPresent(written::add);
    Relation input = TimeWindows.assign(sql, from, written);
    return overWindows(sql, input, select);
  }

  /** For an input that has been through {@link TimeWindows#assign}. */
  static Relation overWindows(Expressions sql, Relation input, Query.Select select) {
    OverCalls overCalls = new OverCalls(sql, input, select.items());
    SelectList list = new SelectList(sql, input, overCalls);
    list.addAll(select.items());
    Expression having = select.having();
    if (select.groupBy().isEmpty() && having == null && !list.slots().hasAggregates()) {
      return finish(list, overCalls.relation(), (value, place) -> value, null);
    }
    if (!overCalls.isEmpty()) {
      throw new AnalysisException(
          "UNSUPPORTED_FEATURE",
          "One SELECT cannot both group and use OVER. Move one of the two into a subquery.");
    }
    GroupByClause groupBy = new GroupByClause(sql, list);
    List<Item> keys = groupBy.keys(select);
    Item condition = having == null ? null : HavingClause.resolve(sql, list, keys, having);
    Grouping grouping = new Grouping(list, keys, GroupByClause.isAll(select, list));
    return finish(list, grouping.relation(), grouping::lift, condition);
  }

  static Relation apply(Expressions sql, Relation from, Query.GroupBy groupBy) {
    Relation input =
        TimeWindows.assign(
            sql,
            from,
            Stream.concat(groupBy.keys().stream(), groupBy.aggregates().stream()).toList());
    SelectList list = new SelectList(sql, input);
    list.addAll(groupBy.keys());
    List<Item> keys = new GroupByClause(sql, list).checked(list.items());
    list.addAll(groupBy.aggregates());
    Grouping grouping = new Grouping(list, keys, false);
    return finish(list, grouping.relation(), grouping::lift, null);
  }

  /** Restates a value of the select list over the relation that the list is computed from. */
  private interface Lift {
    Expr apply(Expr value, @Nullable Place place);
  }

  private static Relation finish(SelectList list, Relation base, Lift lift, @Nullable Item having) {
    Relation relation = withDefinitions(list.slots(), base, lift);
    if (having != null) {
      relation =
          relation.then(
              new LogicalPlan.Filter(relation.plan(), lift.apply(having.value(), having.place())));
    }
    return relation.project(
        list.outputs().stream()
            .map(item -> item.withValue(lift.apply(item.value(), item.place())).hidden(false))
            .toList());
  }

  /**
   * Appends the generators' columns and the items that are used again. Copying those instead could
   * double an expression with each alias.
   */
  private static Relation withDefinitions(Slots slots, Relation base, Lift lift) {
    Relation relation = base;
    List<Item> layer = relation.items();
    for (Slots.Slot slot : slots.numbered().values()) {
      if (slot instanceof Slots.Defined defined) {
        Expr value = lift.apply(defined.item().value(), defined.item().place());
        if (Slots.columns(value).length() > relation.width()) {
          relation = relation.project(layer);
          layer = relation.items();
        }
        layer.add(defined.item().withValue(value));
      } else if (slot instanceof Slots.Generated generated && generated.column() == 0) {
        Generator generator = generated.generator();
        relation =
            GeneratorCalls.append(
                relation.project(layer),
                generator.over(lift.apply(generator.collection(), generated.place())),
                "");
        layer = relation.items();
      }
    }
    return relation.project(layer);
  }
}
