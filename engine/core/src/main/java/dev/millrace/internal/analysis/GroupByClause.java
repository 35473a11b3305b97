package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.Place;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Expression.Call;
import dev.millrace.internal.ast.Expression.Name;
import dev.millrace.internal.ast.Query;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.types.AtomicType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the keys of GROUP BY. A name is a column of the input before it is the name of an item.
 */
final class GroupByClause implements Scope {
  private static final Set<String> GROUPING_SETS = Set.of("rollup", "cube");

  private final Expressions sql;
  private final SelectList list;

  GroupByClause(Expressions sql, SelectList list) {
    this.sql = sql;
    this.list = list;
  }

  static boolean isAll(Query.Select select, SelectList list) {
    return select.groupBy().size() == 1
        && select.groupBy().get(0) instanceof Name name
        && String.join(".", name.parts()).equalsIgnoreCase("all")
        && list.input().match(name).isEmpty()
        && list.aliases().stream().noneMatch("all"::equalsIgnoreCase);
  }

  List<Item> keys(Query.Select select) {
    if (isAll(select, list)) {
      return checked(
          list.items().stream()
              .filter(item -> !list.slots().usesAggregate(item.value()))
              .filter(item -> !list.slots().usesGenerator(item.value()))
              .toList());
    }
    List<Item> keys = new ArrayList<>();
    for (Expression key : select.groupBy()) {
      if (key instanceof Expression.Constant constant
          && constant.literal().type() == AtomicType.INT
          && constant.literal().value() instanceof Integer position) {
        keys.add(byPosition(select, position, key.place()));
      } else if (key instanceof Call call && GROUPING_SETS.contains(call.function())) {
        throw new AnalysisException(
                "UNSUPPORTED_FEATURE",
                call.function().toUpperCase(Locale.ROOT)
                    + " is not supported. Write one flow for each grouping.")
            .at(key.place());
      } else {
        Expr value = new ExpressionResolver(sql, this).resolve(key);
        keys.add(new Item(value, new ColumnNames(sql, input()).ofColumn(key), key.place()));
      }
    }
    return checked(keys);
  }

  /** The keys without repeats, if each is a value of a single row. */
  List<Item> checked(List<Item> keys) {
    Map<Expr, Item> distinct = new LinkedHashMap<>();
    for (Item key : keys) {
      if (list.slots().usesAggregate(key.value())) {
        throw aggregateAsKey(key.name()).at(key.place());
      }
      if (list.slots().usesGenerator(key.value())) {
        throw new AnalysisException(
                "UNSUPPORTED_GENERATOR.OUTSIDE_SELECT",
                "The key `%s` comes from a generator, which runs after the grouping. Move the generator to LATERAL VIEW."
                    .formatted(key.name()))
            .at(key.place());
      }
      if (list.slots().usesAny(key.value())) {
        throw new AnalysisException(
                "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_GROUP_BY",
                "The key `%s` uses another alias of its SELECT. Repeat that expression, or compute it in a subquery."
                    .formatted(key.name()))
            .at(key.place());
      }
      distinct.putIfAbsent(key.value(), key);
    }
    return List.copyOf(distinct.values());
  }

  private Item byPosition(Query.Select select, int position, @Nullable Place place) {
    if (select.items().stream().anyMatch(Expression.Star.class::isInstance)) {
      throw new AnalysisException(
              "STAR_GROUP_BY_POS",
              "GROUP BY cannot count positions in a list that has `*`. Name the keys.")
          .at(place);
    }
    List<Item> items = list.items();
    if (position < 1 || position > items.size()) {
      throw new AnalysisException(
              "GROUP_BY_POS_OUT_OF_RANGE",
              "GROUP BY %d names no item; the positions run from 1 to %d."
                  .formatted(position, items.size()))
          .at(place);
    }
    Item item = items.get(position - 1);
    if (list.slots().usesAggregate(item.value())) {
      throw new AnalysisException(
              "GROUP_BY_POS_AGGREGATE",
              "GROUP BY %d names `%s`, which is an aggregate. Positions count from 1."
                  .formatted(position, item.name()))
          .at(place);
    }
    return item;
  }

  @Override
  public Relation input() {
    return list.input();
  }

  @Override
  public Optional<Binding> find(Name name) {
    return input()
        .find(name)
        .or(
            () ->
                list.items().stream()
                    .filter(item -> item.name().equalsIgnoreCase(name.parts().get(0)))
                    .findFirst()
                    .map(item -> Binding.ofFirstPart(item.value(), name)));
  }

  @Override
  public List<String> aliases() {
    return list.aliases();
  }

  @Override
  public Expr aggregate(Call call) {
    throw aggregateAsKey(call.function());
  }

  private static AnalysisException aggregateAsKey(String name) {
    return new AnalysisException(
        "GROUP_BY_AGGREGATE",
        "`%s` is an aggregate, so it cannot be a key of GROUP BY.".formatted(name));
  }
}
