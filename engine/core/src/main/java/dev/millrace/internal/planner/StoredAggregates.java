package dev.millrace.internal.planner;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.aggregate.Aggregates;
import dev.millrace.internal.aggregate.Decomposition;
import dev.millrace.internal.aggregate.Part;
import dev.millrace.internal.checkpoint.StateLayout;
import dev.millrace.internal.expr.AggregateCall;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The aggregates of one operator, as the parts that it stores. They are stored in the order of
 * their names, so the order of the select list does not matter to a checkpoint.
 */
final class StoredAggregates {
  private record Entry(String name, Decomposition decomposition) {}

  private final List<Entry> declared;
  private final List<Entry> stored;

  StoredAggregates(Expressions sql, List<AggregateCall> calls, StructType input) {
    StructType distinct = ExprText.withDistinctNames(input);
    declared =
        calls.stream()
            .map(call -> new Entry(ExprText.of(call, distinct), Aggregates.decompose(sql, call)))
            .toList();
    stored = declared.stream().sorted(Comparator.comparing(Entry::name)).toList();
  }

  List<Part> parts() {
    return stored.stream().flatMap(entry -> entry.decomposition().parts().stream()).toList();
  }

  /** The aggregates as a checkpoint records them. */
  List<StateLayout.Field> fields(String group) {
    return stored.stream()
        .map(
            entry ->
                new StateLayout.Field(
                    group,
                    entry.name(),
                    entry.decomposition().parts().stream()
                        .map(part -> part.ofOneRow().type().sql())
                        .toList(),
                    true))
        .toList();
  }

  /** A field for each part, named after its aggregate. */
  StructType schema() {
    return new StructType(
        stored.stream()
            .flatMap(
                entry ->
                    entry.decomposition().parts().stream()
                        .map(part -> new StructType.Field(entry.name(), part.ofOneRow().type())))
            .toList());
  }

  /** The result of each aggregate in the query's order, from rows whose parts start at a column. */
  List<Expr> results(int firstColumn) {
    Map<Entry, Expr> results = new IdentityHashMap<>();
    int column = firstColumn;
    for (Entry entry : stored) {
      List<Expr> fields = new ArrayList<>();
      for (Part part : entry.decomposition().parts()) {
        fields.add(new ColumnRef(column++, part.ofOneRow().type()));
      }
      results.put(entry, entry.decomposition().result().apply(fields));
    }
    return declared.stream().map(entry -> requireNonNull(results.get(entry))).toList();
  }

  @Override
  public String toString() {
    return declared.stream().map(Entry::name).collect(Collectors.joining(", "));
  }
}
