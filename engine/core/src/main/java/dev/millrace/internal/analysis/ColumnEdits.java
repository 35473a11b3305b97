package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Query;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.generator.Generator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The steps that change a few columns and pass the others on. */
final class ColumnEdits {
  private ColumnEdits() {}

  static Relation alias(Relation input, Query.Aliased aliased) {
    List<String> names = aliased.columns();
    if (names.isEmpty()) {
      return input.qualified(aliased.alias());
    }
    if (names.size() != input.width()) {
      throw new AnalysisException(
              "ASSIGNMENT_ARITY_MISMATCH",
              "The number of column names is %d, but the number of columns is %d. Give one name for each."
                  .formatted(names.size(), input.width()))
          .at(aliased.place());
    }
    return input
        .project(
            IntStream.range(0, names.size())
                .mapToObj(i -> new Item(input.item(i).value(), names.get(i)))
                .toList())
        .qualified(aliased.alias());
  }

  static Relation withColumn(Expressions sql, Relation from, Query.WithColumn edit) {
    Relation input = TimeWindows.assign(sql, from, List.of(edit.value()));
    OverCalls overCalls = new OverCalls(sql, input, List.of(edit.value()));
    Scope scope =
        overCalls.within(
            new Scope.OfRow(
                input, "MISSING_GROUP_BY", "cannot be added to single rows. Use groupBy and agg."));
    Relation rolled = overCalls.relation();
    Optional<Generator> generator =
        GeneratorCalls.ofItem(sql, scope, new Expression.Alias(edit.value(), edit.name()));
    Relation base =
        generator.map(present -> GeneratorCalls.append(rolled, present, "")).orElse(rolled);
    Item column =
        generator.isPresent()
            ? base.item(rolled.width())
            : new Item(new ExpressionResolver(sql, scope).resolve(edit.value()), edit.name());
    List<Item> items = from.items();
    items.replaceAll(item -> item.name().equalsIgnoreCase(edit.name()) ? column : item);
    if (from.plan().schema().indexOf(edit.name()) < 0) {
      items.add(column);
    }
    return base.project(items);
  }

  static Relation drop(Relation input, Query.Drop edit) {
    List<Item> items = input.items();
    items.removeIf(item -> edit.names().stream().anyMatch(item.name()::equalsIgnoreCase));
    return input.project(items);
  }

  static Relation rename(Relation input, Query.Rename edit) {
    List<Item> items = input.items();
    items.replaceAll(
        item ->
            item.name().equalsIgnoreCase(edit.from()) ? new Item(item.value(), edit.to()) : item);
    return input.project(items);
  }
}
