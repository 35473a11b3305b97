package dev.millrace.internal.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.aggregate.Aggregates;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.OverClause;
import dev.millrace.internal.expr.AggregateCall;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.GetField;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.logical.Rolling;
import dev.millrace.internal.rolling.Frame;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The calls with OVER in some expressions. They are computed first, as columns after the input's,
 * by one step for each key and order. {@code lag} and {@code row_number} become aggregates too.
 */
final class OverCalls {
  private static final Set<String> FUNCTIONS = Set.of("lag", "row_number");

  private final Expressions sql;
  private final Scope scope;
  private final Map<Rolling.Spec, List<Rolling.Call>> windows = new LinkedHashMap<>();
  private final IdentityHashMap<Expression, Use> uses = new IdentityHashMap<>();

  /** An aggregate, and how the written call's value follows from it. */
  private record Use(Rolling.Spec window, Rolling.Call call, UnaryOperator<Expr> result) {}

  OverCalls(Expressions sql, Relation input, List<Expression> expressions) {
    this.sql = sql;
    this.scope =
        new Scope.OfRow(
            input, "UNSUPPORTED_FEATURE", "cannot be used inside OVER. Aggregate in a subquery.");
    // Not recursive: the depth of the expressions is checked only when they are resolved.
    Set<Expression> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Expression> pending = new ArrayDeque<>(expressions);
    while (!pending.isEmpty()) {
      Expression next = pending.remove();
      if (!seen.add(next)) {
        continue;
      }
      if (next instanceof Expression.Over over) {
        add(over);
      } else {
        pending.addAll(next.children());
      }
    }
  }

  static boolean needsOver(String function) {
    return FUNCTIONS.contains(function.toLowerCase(Locale.ROOT));
  }

  boolean isEmpty() {
    return uses.isEmpty();
  }

  /** The input with the added columns. */
  Relation relation() {
    Relation relation = scope.input();
    for (Map.Entry<Rolling.Spec, List<Rolling.Call>> window : windows.entrySet()) {
      StructType schema = relation.plan().schema();
      List<Label> labels = new ArrayList<>(relation.labels());
      for (Rolling.Call call : window.getValue()) {
        String name = "_over" + (labels.size() - scope.input().width());
        schema = schema.add(name, call.aggregate().type());
        labels.add(Label.fresh(name));
      }
      relation =
          new Relation(
              new Rolling(relation.plan(), window.getKey(), window.getValue(), schema),
              labels,
              relation.depth() + 1);
    }
    return relation;
  }

  /** The call's value in a row of {@link #relation}; empty if it is not one of these calls. */
  Optional<Expr> value(Expression.Over over) {
    return Optional.ofNullable(uses.get(over)).map(use -> use.result().apply(column(use)));
  }

  private Expr column(Use use) {
    int before =
        windows.entrySet().stream()
            .takeWhile(window -> !window.getKey().equals(use.window()))
            .mapToInt(window -> window.getValue().size())
            .sum();
    int within = requireNonNull(windows.get(use.window())).indexOf(use.call());
    return new ColumnRef(scope.input().width() + before + within, use.call().aggregate().type());
  }

  private void add(Expression.Over over) {
    try {
      Use use = resolve(over.call(), over.window());
      List<Rolling.Call> calls = windows.computeIfAbsent(use.window(), window -> new ArrayList<>());
      if (!calls.contains(use.call())) {
        calls.add(use.call());
      }
      uses.put(over, use);
    } catch (AnalysisException e) {
      throw e.at(over.place());
    }
  }

  private Use resolve(Expression.Call call, OverClause clause) {
    String function = call.function().toLowerCase(Locale.ROOT);
    if (function.equals("lead")) {
      throw OverWindow.unsupported(
          "`lead` reads a row that has not come yet. Use `lag` on the later row.");
    }
    if (!needsOver(function) && !Aggregates.isAggregate(function)) {
      throw new AnalysisException(
          "UNSUPPORTED_EXPR_FOR_WINDOW",
          "`%s` cannot be used with OVER, which takes an aggregate, `lag` or `row_number`."
              .formatted(function));
    }
    if (call.distinct()) {
      throw new AnalysisException(
          "DISTINCT_WINDOW_FUNCTION_UNSUPPORTED",
          "DISTINCT cannot be used with OVER. Use approx_count_distinct, or the size of collect_set.");
    }
    OverWindow window = new OverWindow(sql, scope, clause);
    if (!needsOver(function)) {
      return new Use(
          window.spec(),
          new Rolling.Call(AggregateCalls.resolve(sql, scope, call), window.frame()),
          value -> value);
    }
    ExpressionResolver.requirePlain(call);
    Frame allSoFar = new Frame(true, Frame.UNBOUNDED, 0);
    if (clause.frame() != null && (function.equals("lag") || !window.frame().equals(allSoFar))) {
      throw new AnalysisException(
          "WINDOW_FUNCTION_AND_FRAME_MISMATCH",
          "`%s` takes no frame. Leave out ROWS or RANGE.".formatted(function));
    }
    if (function.equals("lag")) {
      return lag(call, window);
    }
    if (!call.arguments().isEmpty()) {
      throw TypeErrors.wrongArgumentCount(function, "0", call.arguments().size());
    }
    return new Use(
        window.spec(),
        new Rolling.Call(Aggregates.call(sql, "count", List.of(), false, null), allSoFar),
        count -> sql.cast(count, AtomicType.INT));
  }

  /** The frame is one row. Its value is in a struct, which tells a NULL from there being no row. */
  private Use lag(Expression.Call call, OverWindow window) {
    List<Expression> arguments = call.arguments();
    if (arguments.isEmpty() || arguments.size() > 4) {
      throw TypeErrors.wrongArgumentCount("lag", "1 to 3", arguments.size());
    }
    long offset =
        arguments.size() > 1 ? window.wholeConstant(arguments.get(1), "The offset of `lag`") : 1;
    if (offset < 0 || offset > Integer.MAX_VALUE) {
      throw OverWindow.unsupported(
          "On a stream, the offset of `lag` must be an INT that is not negative.");
    }
    ExpressionResolver resolver = new ExpressionResolver(sql, scope);
    Expr lagged = resolver.resolve(arguments.get(0));
    Expr given =
        arguments.size() > 2 ? resolver.resolve(arguments.get(2)) : Literal.of(null, lagged.type());
    Expr value = lagged.type() == AtomicType.VOID ? sql.cast(lagged, given.type()) : lagged;
    Expr otherwise = sql.coerce("lag", 2, given, value.type());
    if (offset > 0
        && arguments.size() == 4
        && resolver.resolve(arguments.get(3)).equals(Literal.of(true, AtomicType.BOOLEAN))) {
      return lagIgnoringNulls(window, value, offset, otherwise);
    }
    AggregateCall only =
        Aggregates.call(
            sql, "last", List.of(sql.struct(List.of("value"), List.of(value))), false, null);
    return new Use(
        window.spec(),
        new Rolling.Call(only, new Frame(true, offset, offset)),
        found ->
            sql.caseWhen(
                List.of(sql.call("isnotnull", found)), List.of(new GetField(found, 0)), otherwise));
  }

  private Use lagIgnoringNulls(OverWindow window, Expr value, long offset, Expr otherwise) {
    if (offset > 1) {
      throw new AnalysisException(
          "UNSUPPORTED_FEATURE",
          "`lag` with IGNORE NULLS takes an offset of 1 only. Filter the NULLs out first.");
    }
    AggregateCall latest =
        Aggregates.call(
            sql, "last", List.of(value, Literal.of(true, AtomicType.BOOLEAN)), false, null);
    return new Use(
        window.spec(),
        new Rolling.Call(latest, new Frame(true, Frame.UNBOUNDED, 1)),
        found -> sql.call("coalesce", found, otherwise));
  }

  /** A scope in which these calls have their values, and all else is as in {@code row}. */
  Scope within(Scope.OfRow row) {
    return new Scope() {
      @Override
      public Relation input() {
        return row.input();
      }

      @Override
      public Expr aggregate(Expression.Call call) {
        return row.aggregate(call);
      }

      @Override
      public Optional<Expr> over(Expression.Over over) {
        return value(over);
      }
    };
  }

  /** What follows the call in the name that Spark gives to its column. */
  static String text(Expression.Over over, Function<Expression, String> text) {
    OverClause clause = over.window();
    Expression.Call call = over.call();
    String function = call.function().toLowerCase(Locale.ROOT);
    String head = text.apply(call);
    String frame =
        (needsOver(function) ? "ROWS" : "RANGE") + " BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW";
    OverClause.Extent extent = clause.frame();
    if (function.equals("lag")) {
      List<String> arguments =
          new ArrayList<>(call.arguments().stream().limit(3).map(text).toList());
      arguments.addAll(List.of("", "1", "NULL").subList(arguments.size(), 3));
      head = "lag(" + String.join(", ", arguments) + ")";
      frame =
          "ROWS BETWEEN -%s FOLLOWING AND -%s FOLLOWING"
              .formatted(arguments.get(1), arguments.get(1));
    } else if (extent != null) {
      frame =
          "%s BETWEEN %s AND %s"
              .formatted(
                  extent.byRows() ? "ROWS" : "RANGE",
                  text(extent.start(), text),
                  text(extent.end(), text));
    }
    return "%s OVER (%sORDER BY %s %s)"
        .formatted(
            head,
            clause.partitionBy().isEmpty()
                ? ""
                : clause.partitionBy().stream()
                    .map(text)
                    .collect(joining(", ", "PARTITION BY ", " ")),
            clause.orderBy().stream()
                .map(
                    sort ->
                        text.apply(sort.value())
                            + (sort.descending() ? " DESC" : " ASC")
                            + (sort.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"))
                .collect(joining(", ")),
            frame);
  }

  private static String text(OverClause.Bound bound, Function<Expression, String> text) {
    Expression distance = bound.distance();
    return bound.side() == OverClause.Side.CURRENT
        ? "CURRENT ROW"
        : (distance == null ? "UNBOUNDED" : text.apply(distance)) + " " + bound.side();
  }
}
