package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.Place;
import dev.millrace.internal.ast.Query;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.logical.Deduplicate;
import dev.millrace.internal.options.Spelling;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** DISTINCT, DISTINCT ON, and a DataFrame's {@code dropDuplicates}. */
final class DistinctClause {
  private DistinctClause() {}

  static Relation apply(Relation input, Query.DropDuplicates drop) {
    for (String name : drop.columns()) {
      if (input.labels().stream().map(Label::name).noneMatch(name::equalsIgnoreCase)) {
        throw new AnalysisException(
            "UNRESOLVED_COLUMN_AMONG_FIELD_NAMES",
            "There is no column `%s` to tell duplicates by.%s"
                .formatted(
                    name,
                    Spelling.suggestion(name, input.labels().stream().map(Label::name).toList())));
      }
    }
    List<Item> keys =
        input.items().stream()
            .filter(
                item ->
                    drop.columns().isEmpty()
                        || drop.columns().stream().anyMatch(item.name()::equalsIgnoreCase))
            .toList();
    return deduplicate(input, keys, drop.withinWatermark(), null);
  }

  /** Duplicates go before the select list is computed, which may leave out the event time. */
  static Relation apply(Expressions sql, Relation from, Query.DistinctOn distinct) {
    Query.Select select = distinct.select();
    Relation input =
        TimeWindows.assign(
            sql, from, Stream.concat(select.items().stream(), distinct.keys().stream()).toList());
    Place place = distinct.keys().get(0).place();
    SelectList list = new SelectList(sql, input);
    list.addAll(select.items());
    if (!select.groupBy().isEmpty() || select.having() != null || list.slots().hasAggregates()) {
      throw new AnalysisException(
              "UNSUPPORTED_FEATURE.DISTINCT_ON_WITH_AGGREGATE",
              "DISTINCT ON cannot share a SELECT with an aggregate. Put the one that comes first in a subquery.")
          .at(place);
    }
    List<Item> keys =
        new GroupByClause(sql, list)
            .keys(new Query.Select(select.input(), select.items(), distinct.keys(), null));
    return SelectClause.overWindows(
        sql, deduplicate(input, keys, distinct.withinWatermark(), place), select);
  }

  private static Relation deduplicate(
      Relation input, List<Item> keys, boolean withinWatermark, @Nullable Place place) {
    Deduplicate plan =
        Deduplicate.of(input.plan(), keys.stream().map(Item::value).toList(), withinWatermark);
    if (withinWatermark && plan.eventTime().isEmpty()) {
      throw new AnalysisException(
              "UNSUPPORTED_OPERATION.DEDUPLICATE_WITHOUT_WATERMARK",
              "Dropping duplicates within the watermark needs a column that has one. Declare a watermark on the input, and keep its column until this step.")
          .at(place);
    }
    return input.then(plan);
  }
}
