package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Expression.Call;
import dev.millrace.internal.ast.Expression.Name;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.types.AtomicType;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Resolves HAVING. Outside an aggregate, a name is a grouping column before it is the name of an
 * item.
 */
record HavingClause(SelectList list, List<Item> keys) implements Scope {
  static Item resolve(Expressions sql, SelectList list, List<Item> keys, Expression having) {
    Expr condition =
        new ExpressionResolver(sql, new HavingClause(list, keys))
            .resolve(new Expression.Cast(having, AtomicType.BOOLEAN, false, having.place()));
    return new Item(condition, Label.fresh("having"), having.place());
  }

  @Override
  public Relation input() {
    return list.input();
  }

  @Override
  public Optional<Binding> find(Name name) {
    Optional<Binding> column = input().find(name);
    if (column.isPresent()
        && keys.stream().anyMatch(key -> key.value().equals(column.get().value()))) {
      return column;
    }
    List<Item> items = list.items();
    int[] named =
        IntStream.range(0, items.size())
            .filter(i -> items.get(i).name().equalsIgnoreCase(name.parts().get(0)))
            .toArray();
    if (named.length == 0) {
      // It may be part of a key such as `a + 1`; otherwise it is not grouped.
      column.ifPresent(found -> requireInKey(found.value(), name));
      return column;
    }
    for (int other : named) {
      if (!items.get(other).value().equals(items.get(named[0]).value())) {
        throw NameErrors.ambiguous(name, items.get(named[0]).label(), items.get(other).label());
      }
    }
    return Optional.of(Binding.ofFirstPart(list.reuse(named[0]), name));
  }

  private void requireInKey(Expr column, Name name) {
    if (keys.stream()
        .noneMatch(key -> Slots.columns(key.value()).intersects(Slots.columns(column)))) {
      throw new AnalysisException(
          "UNRESOLVED_COLUMN.WITH_SUGGESTION",
          "HAVING tests groups, and %s is neither a key nor an item of the SELECT. Aggregate it, or test it in WHERE."
              .formatted(NameErrors.quote(name)));
    }
  }

  @Override
  public List<String> aliases() {
    return list.aliases();
  }

  @Override
  public Expr aggregate(Call call) {
    return list.aggregate(call);
  }
}
