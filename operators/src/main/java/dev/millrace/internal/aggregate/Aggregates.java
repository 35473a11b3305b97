package dev.millrace.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.expr.AggregateCall;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.types.DataType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The aggregate functions, by name. */
public final class Aggregates {
  private interface Definition {
    Decomposition decompose(Expressions sql, List<Expr> arguments);
  }

  private static final Map<String, Definition> DEFINITIONS =
      Map.ofEntries(
          Map.entry("count", Sums::count),
          unary("sum", Sums::sum),
          unary("avg", Sums::average),
          unary("mean", Sums::average),
          unary("min", Extremes::min),
          unary("max", Extremes::max));

  private Aggregates() {}

  public static boolean isAggregate(String name) {
    return DEFINITIONS.containsKey(name.toLowerCase(Locale.ROOT));
  }

  public static Set<String> names() {
    return DEFINITIONS.keySet();
  }

  /** Checks a call and finds its type. {@code count(*)} has no arguments. */
  public static AggregateCall call(
      Expressions sql, String name, List<Expr> arguments, boolean distinct, @Nullable Expr filter) {
    String function = name.toLowerCase(Locale.ROOT);
    DataType type = requireNonNull(DEFINITIONS.get(function)).decompose(sql, arguments).type();
    return new AggregateCall(function, arguments, distinct, filter, type);
  }

  /** The call's parts, which ignore the rows that its FILTER leaves out. */
  public static Decomposition decompose(Expressions sql, AggregateCall call) {
    Decomposition whole =
        requireNonNull(DEFINITIONS.get(call.function())).decompose(sql, call.arguments());
    Expr filter = call.filter();
    if (filter == null) {
      return whole;
    }
    return new Decomposition(
        whole.parts().stream()
            .map(part -> new Part(onlyIf(sql, filter, part.ofOneRow()), part.combiner()))
            .toList(),
        whole.result());
  }

  static Expr onlyIf(Expressions sql, Expr condition, Expr value) {
    return sql.caseWhen(List.of(condition), List.of(value), null);
  }

  private static Map.Entry<String, Definition> unary(
      String name, BiFunction<Expressions, Expr, Decomposition> definition) {
    return Map.entry(
        name,
        (sql, arguments) -> {
          if (arguments.size() != 1) {
            throw TypeErrors.wrongArgumentCount(name, "1", arguments.size());
          }
          return definition.apply(sql, arguments.get(0));
        });
  }
}
