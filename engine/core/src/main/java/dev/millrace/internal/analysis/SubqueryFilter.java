package dev.millrace.internal.analysis;

import static java.util.Objects.requireNonNull;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Expression.Call;
import dev.millrace.internal.ast.Expression.Subquery;
import dev.millrace.internal.ast.Query;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.ShortCircuit;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.join.JoinType;
import dev.millrace.internal.logical.Columns;
import dev.millrace.internal.logical.Join;
import dev.millrace.internal.logical.TableJoin;
import dev.millrace.internal.types.AtomicType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * WHERE with IN and EXISTS among the parts that AND connects. Each becomes a semi or an anti join.
 */
final class SubqueryFilter {
  private final Expressions sql;
  private final Function<Query, Relation> relations;

  /**
   * A subquery's rows. Its items and condition are still to be resolved if it names outer columns.
   */
  private record Inner(
      Relation rows, List<Expression> items, Expression condition, boolean correlated) {}

  SubqueryFilter(Expressions sql, Function<Query, Relation> relations) {
    this.sql = sql;
    this.relations = relations;
  }

  Relation apply(Relation input, Expression condition) {
    Map<Boolean, List<Expression>> parts =
        conjuncts(condition).collect(Collectors.partitioningBy(SubqueryFilter::isSubquery));
    List<Expression> plain = requireNonNull(parts.get(false));
    List<Expression> subqueries = requireNonNull(parts.get(true));
    if (subqueries.isEmpty()) {
      return WhereClause.apply(sql, input, condition);
    }
    Relation rows =
        plain.isEmpty()
            ? input
            : WhereClause.apply(
                sql,
                input,
                plain.size() == 1 ? plain.get(0) : new Call("and", plain, condition.place()));
    for (Expression part : subqueries) {
      try {
        rows = join(rows, part, false);
      } catch (AnalysisException e) {
        throw e.at(part.place());
      }
    }
    return rows;
  }

  private static Stream<Expression> conjuncts(Expression condition) {
    return condition instanceof Call call
            && call.function().equals("and")
            && call.arguments().size() > 1
        ? call.arguments().stream().flatMap(SubqueryFilter::conjuncts)
        : Stream.of(condition);
  }

  private static boolean isSubquery(Expression part) {
    return part instanceof Subquery
        || (part instanceof Call call
            && call.function().equals("not")
            && call.arguments().size() == 1
            && isSubquery(call.arguments().get(0)));
  }

  private Relation join(Relation outer, Expression part, boolean negated) {
    if (!(part instanceof Subquery subquery)) {
      return join(outer, part.children().get(0), !negated);
    }
    Inner inner = inner(subquery.query());
    if (!TableJoin.isStatic(inner.rows().plan())) {
      throw new AnalysisException(
          "UNSUPPORTED_FEATURE",
          "IN and EXISTS take a subquery over tables. For a stream, write a SEMI or ANTI join with a time bound.");
    }
    ExpressionResolver resolver = new ExpressionResolver(sql, new InnerFirst(outer, inner.rows()));
    List<Expr> tests =
        new ArrayList<>(
            List.of(
                sql.coerce("WHERE", 0, resolver.resolve(inner.condition()), AtomicType.BOOLEAN)));
    List<Expr> items =
        inner.items().stream()
            .flatMap(
                item ->
                    item instanceof Expression.Star star
                        ? Stars.expand(sql, inner.rows(), star).stream()
                            .map(column -> Columns.shift(column.value(), outer.width()))
                        : Stream.of(resolver.resolve(item)))
            .toList();
    List<Expr> values =
        subquery.values().stream()
            .map(new ExpressionResolver(sql, WhereClause.scope(outer))::resolve)
            .toList();
    if (!values.isEmpty() && values.size() != items.size()) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH",
          "IN has %d values on its left, but its subquery gives %d columns. Make them equal."
              .formatted(values.size(), items.size()));
    }
    boolean byKey = !negated || (values.size() == 1 && !inner.correlated());
    for (int i = 0; i < values.size(); i++) {
      Expr equal = sql.call("=", values.get(i), items.get(i));
      // NOT IN also drops a row that a NULL leaves in doubt.
      tests.add(byKey ? equal : sql.call("coalesce", equal, Literal.of(true, AtomicType.BOOLEAN)));
    }
    Relation joined =
        outer.then(
            Join.of(
                outer.plan(),
                inner.rows().plan(),
                negated ? JoinType.LEFT_ANTI : JoinType.LEFT_SEMI,
                ShortCircuit.of(ShortCircuit.Kind.AND, tests)));
    return negated && byKey && !values.isEmpty()
        ? withoutDoubts(joined, values.get(0), subquery.query())
        : joined;
  }

  /** The NULLs of a NOT IN, found from two counts, so that no row has to go through the table. */
  private Relation withoutDoubts(Relation outer, Expr value, Query query) {
    Relation counts =
        relations.apply(
            new Query.Select(
                new Query.Aliased(query, "", List.of("value"), null),
                List.of(
                    Call.of("count", Expression.Star.ALL),
                    Call.of("count", Expression.Name.of("value")))));
    Expr all = new ColumnRef(outer.width(), AtomicType.BIGINT);
    Expr known = new ColumnRef(outer.width() + 1, AtomicType.BIGINT);
    Expr doubt =
        sql.call(
            "and",
            sql.call(">", all, Literal.of(0L, AtomicType.BIGINT)),
            sql.call("or", sql.call("isnull", value), sql.call("<", known, all)));
    return outer.then(Join.of(outer.plan(), counts.plan(), JoinType.LEFT_ANTI, doubt));
  }

  private Inner inner(Query query) {
    try {
      return new Inner(
          relations.apply(query),
          List.of(Expression.Star.ALL),
          Expression.Constant.of(true, AtomicType.BOOLEAN),
          false);
    } catch (AnalysisException e) {
      if (e.getErrorClass().startsWith("UNRESOLVED_COLUMN")
          && query instanceof Query.Select select
          && select.groupBy().isEmpty()
          && select.having() == null
          && select.input() instanceof Query.Filter filter) {
        return new Inner(relations.apply(filter.input()), select.items(), filter.condition(), true);
      }
      throw e;
    }
  }

  /** The outer columns followed by the subquery's, whose names take precedence. */
  private record InnerFirst(Relation outer, Relation input) implements Scope {
    @Override
    public Optional<Binding> find(Expression.Name name) {
      return input
          .find(name)
          .map(found -> new Binding(Columns.shift(found.value(), outer.width()), found.fields()))
          .or(() -> outer.find(name));
    }

    @Override
    public Expr aggregate(Call call) {
      throw new AnalysisException(
          "UNSUPPORTED_FEATURE",
          "A subquery that names outer columns cannot aggregate. Aggregate in its FROM.");
    }
  }
}
