package dev.millrace.internal.analysis;

import dev.millrace.errors.Place;
import dev.millrace.internal.expr.Expr;
import org.jspecify.annotations.Nullable;

/**
 * One column that a step puts out.
 *
 * @param place where it is written, if in SQL
 */
record Item(Expr value, Label label, @Nullable Place place) {
  Item(Expr value, String name) {
    this(value, Label.fresh(name), null);
  }

  String name() {
    return label.name();
  }

  Item hidden(boolean hidden) {
    return new Item(
        value, new Label(label.name(), label.qualifier(), label.origin(), hidden), place);
  }

  Item withValue(Expr other) {
    return new Item(other, label, place);
  }
}
