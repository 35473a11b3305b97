package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Expression.Name;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.GetField;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.options.Spelling;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Expands {@code *}, {@code relation.*} and {@code struct.*}, less what EXCEPT names. */
final class Stars {
  private Stars() {}

  static List<Item> expand(Expressions sql, Relation input, Expression.Star star) {
    try {
      List<Item> items = input.items();
      items.removeIf(
          item -> !item.label().isIn(star.target()) || TimeWindows.isAssigned(item.label()));
      items.replaceAll(item -> item.hidden(false));
      if (items.isEmpty() && !star.target().isEmpty()) {
        items = fields(struct(sql, input, star));
      }
      return without(sql, input, items, star.except()).stream()
          .map(item -> new Item(item.value(), item.label(), star.place()))
          .toList();
    } catch (AnalysisException e) {
      throw e.at(star.place());
    }
  }

  static Expr struct(Expressions sql, List<Item> fields) {
    return sql.struct(
        fields.stream().map(Item::name).toList(), fields.stream().map(Item::value).toList());
  }

  private static Expr struct(Expressions sql, Relation input, Expression.Star star) {
    Name target = new Name(star.target(), star.place());
    Scope.Binding binding = input.find(target).orElseThrow(() -> unknownTarget(input, target));
    Expr value = binding.value();
    for (String field : binding.fields()) {
      value = sql.field(value, field);
    }
    if (!(value.type() instanceof StructType)) {
      throw new AnalysisException(
          "CANNOT_RESOLVE_STAR_EXPAND",
          "`.*` expands a relation or a struct, but %s is %s."
              .formatted(NameErrors.quote(target), value.type().sql()));
    }
    return value;
  }

  private static AnalysisException unknownTarget(Relation input, Name target) {
    List<String> known =
        input.items().stream()
            .flatMap(
                item ->
                    Stream.of(
                        item.label().qualifier(),
                        item.value().type() instanceof StructType ? item.name() : ""))
            .filter(name -> !name.isEmpty())
            .toList();
    return new AnalysisException(
        "CANNOT_RESOLVE_STAR_EXPAND",
        "There is no relation or struct %s to expand.%s"
            .formatted(
                NameErrors.quote(target),
                Spelling.suggestion(String.join(".", target.parts()), known)));
  }

  private static List<Item> fields(Expr struct) {
    StructType type = (StructType) struct.type();
    return IntStream.range(0, type.size())
        .mapToObj(i -> new Item(new GetField(struct, i), type.name(i)))
        .toList();
  }

  /** A struct that loses a field is rebuilt from the others. */
  private static List<Item> without(
      Expressions sql, Relation input, List<Item> items, List<Name> excepted) {
    if (excepted.isEmpty()) {
      return items;
    }
    Relation candidates = input.project(items);
    Map<Object, List<Name>> remainders = new HashMap<>();
    for (Name name : excepted) {
      Relation.Match match =
          candidates
              .match(name)
              .orElseThrow(() -> NameErrors.unknownColumn(name, candidates, List.of()));
      List<Name> others =
          remainders.computeIfAbsent(
              items.get(match.column().index()).label().origin(), origin -> new ArrayList<>());
      if (!others.isEmpty() && (match.fields().isEmpty() || others.get(0).parts().isEmpty())) {
        throw new AnalysisException(
                "EXCEPT_OVERLAPPING_COLUMNS",
                "EXCEPT leaves out `%s`, or a part of it, twice. Name it once."
                    .formatted(match.written()))
            .at(name.place());
      }
      others.add(new Name(match.fields(), name.place()));
    }
    List<Item> kept = new ArrayList<>();
    for (Item item : items) {
      List<Name> inner = remainders.get(item.label().origin());
      if (inner == null) {
        kept.add(item);
      } else if (!inner.get(0).parts().isEmpty()) {
        if (!(item.value().type() instanceof StructType)) {
          throw new AnalysisException(
                  "INVALID_EXTRACT_BASE_FIELD_TYPE",
                  "EXCEPT can leave out a field of a struct, but `%s` is %s."
                      .formatted(item.name(), item.value().type().sql()))
              .at(inner.get(0).place());
        }
        kept.add(
            new Item(struct(sql, without(sql, input, fields(item.value()), inner)), item.name()));
      }
    }
    return kept;
  }
}
