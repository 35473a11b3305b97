package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.Place;
import dev.millrace.internal.expr.Call;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The aggregate step of a SELECT, and its items restated over the result of that step. */
final class Grouping {
  private static final Set<String> COMMUTATIVE = Set.of("+", "*", "=", "<=>", "&", "|", "^");

  private final Relation input;
  private final List<Item> keys;
  private final boolean inferredKeys;
  private final Map<Expr, Integer> keyPositions = new HashMap<>();

  /** Where each slot ends up: the aggregates after the keys, and the defined values after those. */
  private final Map<Integer, Integer> slotPositions = new HashMap<>();

  private final List<Slots.Aggregated> aggregates = new ArrayList<>();

  Grouping(SelectList list, List<Item> keys, boolean inferredKeys) {
    this.input = list.input();
    this.keys = keys;
    this.inferredKeys = inferredKeys;
    for (int i = 0; i < keys.size(); i++) {
      keyPositions.putIfAbsent(canonical(keys.get(i).value()), i);
    }
    Map<Integer, Slots.Slot> slots = list.slots().numbered();
    slots.forEach(
        (number, slot) -> {
          if (slot instanceof Slots.Aggregated aggregated) {
            slotPositions.put(number, keys.size() + aggregates.size());
            aggregates.add(aggregated);
          }
        });
    slots
        .keySet()
        .forEach(number -> slotPositions.putIfAbsent(number, keys.size() + slotPositions.size()));
  }

  Relation relation() {
    List<StructType.Field> fields =
        Stream.concat(
                keys.stream().map(key -> new StructType.Field(key.name(), key.value().type())),
                aggregates.stream()
                    .map(
                        aggregate ->
                            new StructType.Field(aggregate.name(), aggregate.call().type())))
            .toList();
    LogicalPlan plan =
        new LogicalPlan.Aggregate(
            input.plan(),
            keys.stream().map(Item::value).toList(),
            aggregates.stream().map(Slots.Aggregated::call).toList(),
            new StructType(fields));
    return new Relation(
        plan, fields.stream().map(field -> Label.fresh(field.name())).toList(), input.depth() + 1);
  }

  /** Replaces the largest parts that are keys; no column of the input may be left after that. */
  Expr lift(Expr value, @Nullable Place place) {
    return lift(value, place, new IdentityHashMap<>());
  }

  /** A node that a rewrite uses twice stays one node, so that it is evaluated once. */
  private Expr lift(Expr value, @Nullable Place place, IdentityHashMap<Expr, Expr> lifted) {
    Integer key = keyPositions.get(canonical(value));
    if (key != null) {
      return new ColumnRef(key, value.type());
    }
    if (value instanceof ColumnRef column) {
      Integer position = slotPositions.get(column.index());
      if (position == null) {
        throw notGrouped(input.labels().get(column.index()).name()).at(place);
      }
      return new ColumnRef(position, column.type());
    }
    List<Expr> children = new ArrayList<>();
    for (Expr child : value.children()) {
      // A function may need its constant argument to stay one, though it equals a key.
      boolean constant = Slots.columns(child).isEmpty() && AggregateCalls.isDeterministic(child);
      if (!constant && !lifted.containsKey(child)) {
        lifted.put(child, lift(child, place, lifted));
      }
      children.add(lifted.getOrDefault(child, child));
    }
    return children.isEmpty() ? value : value.withChildren(children);
  }

  /** For comparing only: {@code 1 + a} is the key {@code a + 1}. */
  private static Expr canonical(Expr expression) {
    return expression.rewrite(
        node -> {
          if (node instanceof Call call
              && COMMUTATIVE.contains(call.name())
              && call.children().size() == 2) {
            Expr left = call.children().get(0);
            Expr right = call.children().get(1);
            if (left.type().equals(right.type()) && left.hashCode() > right.hashCode()) {
              return call.withChildren(List.of(right, left));
            }
          }
          return node;
        });
  }

  private AnalysisException notGrouped(String column) {
    String errorClass =
        !keys.isEmpty()
            ? "MISSING_AGGREGATION"
            : inferredKeys ? "UNRESOLVED_ALL_IN_GROUP_BY" : "MISSING_GROUP_BY";
    return new AnalysisException(
        errorClass,
        "The column `%s` has many values in a group. Group by it, or use it inside an aggregate such as max."
            .formatted(column));
  }
}
