package dev.millrace.internal.planner;

import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.GetField;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.physical.FlowSettings;
import dev.millrace.internal.types.StructType;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The key that an operator's rows are shuffled and stored by. Its fields are in the order of their
 * names, so the order of a GROUP BY does not matter to a checkpoint.
 */
final class GroupingKey {
  private final List<Integer> storedOrder;
  private final List<String> names;
  private final Expr struct;

  GroupingKey(Expressions sql, List<Expr> keys, StructType input) {
    names = keys.stream().map(key -> ExprText.of(key, input)).toList();
    StructType distinct = ExprText.withDistinctNames(input);
    storedOrder =
        IntStream.range(0, keys.size())
            .boxed()
            .sorted(
                Comparator.comparing(names::get)
                    .thenComparing(at -> ExprText.of(keys.get(at), distinct)))
            .toList();
    struct = sql.key(storedOrder.stream().map(keys::get).toList());
  }

  /** The key of an input row, in canonical form. */
  Expr struct() {
    return struct;
  }

  /** The fields as they are stored, under the names of their expressions. */
  StructType schema() {
    StructType types = (StructType) struct.type();
    return new StructType(
        IntStream.range(0, names.size())
            .mapToObj(i -> new StructType.Field(names.get(storedOrder.get(i)), types.type(i)))
            .toList());
  }

  /** Each key in the query's order, from rows whose first column is the struct. */
  List<Expr> fields() {
    return IntStream.range(0, names.size())
        .<Expr>mapToObj(i -> new GetField(new ColumnRef(0, struct.type()), storedOrder.indexOf(i)))
        .toList();
  }

  /** Where each key, in the query's order, is in the struct. */
  List<Integer> storedPositions() {
    return IntStream.range(0, names.size()).mapToObj(storedOrder::indexOf).toList();
  }

  /** All rows have the same empty key, which only one task can own. */
  int taskCount(FlowSettings settings) {
    return names.isEmpty() ? 1 : settings.shufflePartitions();
  }

  /** Such as {@code " by card, country"}; empty without keys. */
  String phrase() {
    return names.isEmpty() ? "" : " by " + String.join(", ", schema().names());
  }
}
