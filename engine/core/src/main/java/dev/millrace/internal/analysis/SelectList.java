package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Expression.Call;
import dev.millrace.internal.ast.Expression.Name;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.generator.Generator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The items of one SELECT, resolved from left to right, and the scope that each of them sees.
 *
 * <p>Aggregates, and items that are used again by their alias, become {@link Slots}.
 */
final class SelectList implements Scope {
  private final Expressions sql;
  private final Relation input;
  private final OverCalls overCalls;
  private final Slots slots;
  private final ColumnNames names;
  private final List<Item> items = new ArrayList<>();
  private final NavigableMap<String, List<Integer>> positionsByAlias =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<Integer, Expr> slotsByPosition = new HashMap<>();

  SelectList(Expressions sql, Relation input) {
    this(sql, input, new OverCalls(sql, input, List.of()));
  }

  SelectList(Expressions sql, Relation input, OverCalls overCalls) {
    this.overCalls = overCalls;
    this.sql = sql;
    this.input = input;
    slots = new Slots(overCalls.relation().width());
    names = new ColumnNames(sql, input);
  }

  void addAll(List<Expression> expressions) {
    for (Expression expression : expressions) {
      if (expression instanceof Expression.Star star) {
        items.addAll(Stars.expand(sql, input, star));
      } else {
        GeneratorCalls.ofItem(sql, this, expression)
            .ifPresentOrElse(
                generator -> addColumns(generator, expression), () -> addValue(expression));
      }
      Limits.checkColumns(items.size());
    }
  }

  private void addValue(Expression expression) {
    Expr value = new ExpressionResolver(sql, this).resolve(expression);
    add(
        new Item(value, names.ofColumn(expression), expression.place()),
        expression instanceof Expression.Alias);
  }

  private void addColumns(Generator generator, Expression expression) {
    for (int column = 0; column < generator.columns().size(); column++) {
      Expr value = slots.generate(new Slots.Generated(generator, column, expression.place()));
      slotsByPosition.put(items.size(), value);
      add(
          new Item(value, Label.fresh(generator.columns().name(column)), expression.place()),
          !(expression instanceof Call));
    }
  }

  private void add(Item item, boolean aliased) {
    if (aliased) {
      positionsByAlias.computeIfAbsent(item.name(), name -> new ArrayList<>()).add(items.size());
    }
    items.add(item);
  }

  /** The items as they are written, before any became a slot. */
  List<Item> items() {
    return List.copyOf(items);
  }

  /** The items, in which one that is used again reads its slot, and so is computed once. */
  List<Item> outputs() {
    return IntStream.range(0, items.size())
        .mapToObj(
            i -> items.get(i).withValue(slotsByPosition.getOrDefault(i, items.get(i).value())))
        .toList();
  }

  Slots slots() {
    return slots;
  }

  /** The value of an item, for an expression that uses it again. */
  Expr reuse(int position) {
    return slotsByPosition.computeIfAbsent(position, key -> slots.define(items.get(position)));
  }

  @Override
  public Relation input() {
    return input;
  }

  @Override
  public Optional<Binding> find(Name name) {
    return input.find(name).or(() -> lateral(name));
  }

  private Optional<Binding> lateral(Name name) {
    List<Integer> positions = positionsByAlias.getOrDefault(name.parts().get(0), List.of());
    if (positions.size() > 1) {
      throw new AnalysisException(
          "AMBIGUOUS_LATERAL_COLUMN_ALIAS",
          "%d earlier items have the alias `%s`. Rename all but one."
              .formatted(positions.size(), name.parts().get(0)));
    }
    return positions.stream()
        .findFirst()
        .map(position -> Binding.ofFirstPart(reuse(position), name));
  }

  @Override
  public Optional<Expr> over(Expression.Over over) {
    return overCalls.value(over);
  }

  @Override
  public List<String> aliases() {
    return List.copyOf(positionsByAlias.keySet());
  }

  @Override
  public Expr aggregate(Call call) {
    return slots.aggregate(AggregateCalls.resolve(sql, this, call), names.text(call));
  }
}
