package dev.millrace.internal.planner;

import dev.millrace.internal.expr.AggregateCall;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Spells expressions with the names of their columns, for {@code explain} and to name state. */
final class ExprText {
  private ExprText() {}

  static String of(Expr expression, StructType input) {
    return expression
        .rewrite(
            node ->
                node instanceof ColumnRef column
                    ? new Named(input.name(column.index()), column.type())
                    : node)
        .toString();
  }

  /**
   * The schema to spell stored names with. A join may give several columns of one name, which must
   * not be told apart by where the select list has them.
   */
  static StructType withDistinctNames(StructType input) {
    Map<String, Integer> uses = new HashMap<>();
    List<StructType.Field> fields = new ArrayList<>();
    for (int at = 0; at < input.size(); at++) {
      String name = input.name(at).toLowerCase(Locale.ROOT);
      int use = uses.merge(name, 1, Integer::sum);
      fields.add(new StructType.Field(use == 1 ? name : name + "#" + use, input.type(at)));
    }
    return new StructType(fields);
  }

  static String of(AggregateCall call, StructType input) {
    String arguments =
        call.arguments().isEmpty()
            ? "1"
            : call.arguments().stream()
                .map(argument -> of(argument, input))
                .collect(Collectors.joining(", "));
    return "%s(%s%s)%s"
        .formatted(
            call.function(),
            call.distinct() ? "DISTINCT " : "",
            arguments,
            call.filter() == null ? "" : " FILTER (WHERE " + of(call.filter(), input) + ")");
  }

  private record Named(String name, DataType type) implements Expr {
    @Override
    public List<Expr> children() {
      return List.of();
    }

    @Override
    public Expr withChildren(List<Expr> children) {
      return this;
    }

    @Override
    public String toString() {
      return name.toLowerCase(Locale.ROOT);
    }
  }
}
