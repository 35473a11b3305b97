package dev.millrace.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.expr.AggregateCall;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.types.DataType;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The aggregate functions, by name. */
public final class Aggregates {
  /**
   * @param distinct the same over distinct arguments
   */
  private record Definition(
      int fewest,
      int most,
      Function<Arguments, Decomposition> plain,
      Function<Arguments, Decomposition> distinct) {}

  private static final Map<String, Definition> DEFINITIONS = new HashMap<>();

  static {
    define("count", counting(0, Integer.MAX_VALUE, Sums::count));
    define("count_if", counting(1, 1, Sums::countIf));
    define("sum", counting(1, 1, Sums::sum));
    define("avg mean", counting(1, 1, Sums::average));
    define("min", ignoringRepeats(1, 1, Extremes::min));
    define("max", ignoringRepeats(1, 1, Extremes::max));
    define("first first_value any_value", ignoringRepeats(1, 2, Picks::first));
    define("last last_value", ignoringRepeats(1, 2, Picks::last));
    define("min_by", ranking(Picks::minBy));
    define("max_by", ranking(Picks::maxBy));
    define("bool_and every", ignoringRepeats(1, 1, call -> Bitwise.ofBooleans(call, Bitwise.AND)));
    define("bool_or any some", ignoringRepeats(1, 1, call -> Bitwise.ofBooleans(call, Bitwise.OR)));
    define("bit_and", ignoringRepeats(1, 1, call -> Bitwise.ofIntegers(call, Bitwise.AND)));
    define("bit_or", ignoringRepeats(1, 1, call -> Bitwise.ofIntegers(call, Bitwise.OR)));
    define("bit_xor", counting(1, 1, call -> Bitwise.ofIntegers(call, Bitwise.XOR)));
    define("var_samp variance", counting(1, 1, call -> Moments.variance(call, true)));
    define("var_pop", counting(1, 1, call -> Moments.variance(call, false)));
    define("stddev_samp stddev std", counting(1, 1, call -> Moments.deviation(call, true)));
    define("stddev_pop", counting(1, 1, call -> Moments.deviation(call, false)));
    define("covar_samp", counting(2, 2, call -> Moments.variance(call, true)));
    define("covar_pop", counting(2, 2, call -> Moments.variance(call, false)));
    define("corr", counting(2, 2, Moments::correlation));
    define("collect_list array_agg", new Definition(1, 2, Collected::list, Collected::set));
    define("collect_set", ignoringRepeats(1, 2, Collected::set));
    define("approx_count_distinct", ignoringRepeats(1, 2, HyperLogLog::count));
    define("approx_percentile percentile_approx", counting(2, 3, Quantiles::percentile));
  }

  private Aggregates() {}

  public static boolean isAggregate(String name) {
    return DEFINITIONS.containsKey(name.toLowerCase(Locale.ROOT));
  }

  public static Set<String> names() {
    return Collections.unmodifiableSet(DEFINITIONS.keySet());
  }

  /** Checks a call and finds its type. {@code count(*)} has no arguments. */
  public static AggregateCall call(
      Expressions sql, String name, List<Expr> arguments, boolean distinct, @Nullable Expr filter) {
    String function = name.toLowerCase(Locale.ROOT);
    DataType type = decompose(new Arguments(sql, function, arguments), distinct).type();
    return new AggregateCall(function, arguments, distinct, filter, type);
  }

  /** The call's parts, which ignore the rows that its FILTER leaves out. */
  public static Decomposition decompose(Expressions sql, AggregateCall call) {
    Decomposition whole =
        decompose(new Arguments(sql, call.function(), call.arguments()), call.distinct());
    Expr filter = call.filter();
    return filter == null
        ? whole
        : new Decomposition(
            whole.parts().stream().map(part -> part.onlyIf(sql, filter)).toList(), whole.result());
  }

  private static Decomposition decompose(Arguments call, boolean distinct) {
    Definition definition = requireNonNull(DEFINITIONS.get(call.function()));
    int count = call.values().size();
    if (count < definition.fewest() || count > definition.most()) {
      String expected =
          definition.fewest()
              + (definition.most() > definition.fewest() ? " or " + definition.most() : "");
      throw TypeErrors.wrongArgumentCount(call.function(), expected, count);
    }
    return (distinct ? definition.distinct() : definition.plain()).apply(call);
  }

  static Expr onlyIf(Expressions sql, Expr condition, Expr value) {
    return sql.caseWhen(List.of(condition), List.of(value), null);
  }

  /** The value, or NULL if one of the arguments is. */
  static Expr unlessNull(Expressions sql, List<Expr> arguments, Expr value) {
    Expr guarded = value;
    for (Expr argument : arguments) {
      guarded = onlyIf(sql, sql.call("isnotnull", argument), guarded);
    }
    return guarded;
  }

  private static void define(String names, Definition definition) {
    Stream.of(names.split(" ", -1)).forEach(name -> DEFINITIONS.put(name, definition));
  }

  /** A function that skips NULLs, and whose result a repeated value changes. */
  private static Definition counting(
      int fewest, int most, Function<Arguments, Decomposition> plain) {
    return new Definition(
        fewest, most, plain, call -> Distinct.of(call.sql(), call.values(), plain.apply(call)));
  }

  private static Definition ignoringRepeats(
      int fewest, int most, Function<Arguments, Decomposition> plain) {
    return new Definition(fewest, most, plain, plain);
  }

  /** Repeats matter only where a third argument asks for several values. */
  private static Definition ranking(Function<Arguments, Decomposition> plain) {
    return new Definition(
        2,
        3,
        plain,
        call -> {
          Decomposition all = plain.apply(call);
          // The part of a member already holds its value, which may be NULL.
          return call.has(2) ? Distinct.of(call.sql(), List.of(call.get(1)), all) : all;
        });
  }
}
