package dev.millrace.internal.analysis;

import dev.millrace.internal.ast.Expression.Name;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A plan with the names that the next clause may use for its columns.
 *
 * @param depth the steps between it and its source
 */
record Relation(LogicalPlan plan, List<Label> labels, int depth) {
  /**
   * The column that a name begins with, the name as it is written there, and the fields after it.
   */
  record Match(ColumnRef column, String written, List<String> fields) {}

  Relation {
    if (depth > Limits.MAX_STEPS) {
      throw Limits.tooManySteps();
    }
    Limits.checkColumns(labels.size());
  }

  int width() {
    return labels.size();
  }

  Item item(int index) {
    return new Item(new ColumnRef(index, plan.schema().type(index)), labels.get(index), null);
  }

  /** Every column, in a list that the caller may change. */
  List<Item> items() {
    return IntStream.range(0, width())
        .mapToObj(this::item)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** As in Spark, {@code a.b} is the column of a relation before it is the field of a struct. */
  Optional<Match> match(Name name) {
    List<String> parts = name.parts();
    for (int at = parts.size() - 1; at >= 0; at--) {
      int found = -1;
      for (int index = 0; index < width(); index++) {
        Label label = labels.get(index);
        if (!label.name().equalsIgnoreCase(parts.get(at)) || !label.isIn(parts.subList(0, at))) {
          continue;
        }
        if (found < 0) {
          found = index;
        } else if (!labels.get(found).origin().equals(label.origin())) {
          throw NameErrors.ambiguous(name, labels.get(found), label);
        }
      }
      if (found >= 0) {
        return Optional.of(
            new Match(
                new ColumnRef(found, plan.schema().type(found)),
                parts.get(at),
                parts.subList(at + 1, parts.size())));
      }
    }
    return Optional.empty();
  }

  Optional<Scope.Binding> find(Name name) {
    return match(name).map(match -> new Scope.Binding(match.column(), match.fields()));
  }

  /** Without the hidden columns. */
  Relation visible() {
    return labels.stream().anyMatch(Label::hidden)
        ? project(items().stream().filter(item -> !item.label().hidden()).toList())
        : this;
  }

  Relation qualified(String qualifier) {
    return new Relation(
        plan,
        labels.stream().map(label -> new Label(label.name(), qualifier, label.origin())).toList(),
        depth);
  }

  /** A step over this relation that keeps its columns. */
  Relation then(LogicalPlan step) {
    return new Relation(step, labels, depth + 1);
  }

  /** Adds no step if the items are the columns as they are. */
  Relation project(List<Item> items) {
    List<Expr> values = items.stream().map(Item::value).toList();
    List<Label> projected = items.stream().map(Item::label).toList();
    StructType schema =
        new StructType(
            items.stream()
                .map(item -> new StructType.Field(item.name(), item.value().type()))
                .toList());
    return values.equals(ColumnRef.allOf(plan.schema())) && schema.equals(plan.schema())
        ? new Relation(plan, projected, depth)
        : new Relation(new LogicalPlan.Project(plan, values, schema), projected, depth + 1);
  }
}
