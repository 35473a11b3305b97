package dev.millrace.internal.analysis;

import dev.millrace.errors.Place;
import dev.millrace.internal.expr.AggregateCall;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.generator.Generator;
import dev.millrace.internal.types.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values that a SELECT computes on the way to its items. While it is being resolved, they are
 * numbered like columns that follow those of the input.
 */
final class Slots {
  /** One value; it uses only the slots before it. */
  sealed interface Slot {}

  /** A call of an aggregate function. Equal calls share a slot. */
  record Aggregated(AggregateCall call, String name) implements Slot {}

  /** An item that is used again; {@code aggregated} if an aggregate goes into it. */
  record Defined(Item item, boolean aggregated) implements Slot {}

  /** One column of a generator, which has a slot for each, in order. */
  record Generated(Generator generator, int column, @Nullable Place place) implements Slot {}

  private final int first;
  private final List<Slot> slots = new ArrayList<>();
  private final Map<AggregateCall, Expr> aggregates = new HashMap<>();

  Slots(int inputWidth) {
    first = inputWidth;
  }

  Expr aggregate(AggregateCall call, String name) {
    return aggregates.computeIfAbsent(call, key -> add(new Aggregated(call, name), call.type()));
  }

  Expr define(Item item) {
    return add(new Defined(item, usesAggregate(item.value())), item.value().type());
  }

  Expr generate(Generated generated) {
    return add(generated, generated.generator().columns().type(generated.column()));
  }

  private Expr add(Slot slot, DataType type) {
    slots.add(slot);
    return new ColumnRef(first + slots.size() - 1, type);
  }

  boolean hasAggregates() {
    return !aggregates.isEmpty();
  }

  /** Each slot under its number, in order. */
  Map<Integer, Slot> numbered() {
    Map<Integer, Slot> numbered = new LinkedHashMap<>();
    slots.forEach(slot -> numbered.put(first + numbered.size(), slot));
    return numbered;
  }

  boolean usesAny(Expr expression) {
    return columns(expression).length() > first;
  }

  boolean usesAggregate(Expr expression) {
    return used(expression)
        .anyMatch(
            slot ->
                slot instanceof Aggregated
                    || (slot instanceof Defined defined && defined.aggregated()));
  }

  boolean usesGenerator(Expr expression) {
    return used(expression).anyMatch(Generated.class::isInstance);
  }

  private Stream<Slot> used(Expr expression) {
    return columns(expression).stream()
        .filter(index -> index >= first)
        .mapToObj(index -> slots.get(index - first));
  }

  static BitSet columns(Expr expression) {
    BitSet columns = new BitSet();
    expression.walk(
        node -> {
          if (node instanceof ColumnRef column) {
            columns.set(column.index());
          }
        });
    return columns;
  }
}
