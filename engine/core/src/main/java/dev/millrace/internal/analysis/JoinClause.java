package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Query;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.ShortCircuit;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.join.JoinType;
import dev.millrace.internal.logical.Join;
import dev.millrace.internal.options.Spelling;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** JOIN, and a DataFrame's {@code join}. */
final class JoinClause {
  private final Expressions sql;
  private final Relation left;
  private final Relation right;
  private final JoinType type;

  /** What a condition sees: the columns of both sides. */
  private final Relation pairs;

  private JoinClause(Expressions sql, Relation left, Relation right, JoinType type) {
    this.sql = sql;
    this.left = left;
    this.right = right;
    this.type = type;
    // In a join of a relation with itself, the two copies of a column are different columns.
    Map<Object, Object> origins = new HashMap<>();
    List<Label> labels = new ArrayList<>(left.labels());
    for (Label label : right.labels()) {
      Object origin = origins.computeIfAbsent(label.origin(), unused -> new Object());
      labels.add(new Label(label.name(), label.qualifier(), origin, label.hidden()));
    }
    pairs =
        new Relation(
            Join.of(
                left.plan(), right.plan(), JoinType.INNER, Literal.of(true, AtomicType.BOOLEAN)),
            labels,
            Math.max(left.depth(), right.depth()) + 1);
  }

  static Relation apply(Expressions sql, Relation left, Relation right, Query.Join join) {
    try {
      JoinClause clause = new JoinClause(sql, left, right, join.type());
      if (join.criteria() instanceof Query.Join.On on) {
        return clause.joined(clause.condition(on.condition()));
      }
      return clause.using(
          join.criteria() instanceof Query.Join.Using using
              ? using.columns()
              : clause.commonNames());
    } catch (AnalysisException e) {
      throw e.at(join.place());
    }
  }

  private Expr condition(Expression written) {
    Scope scope =
        new Scope.OfRow(
            pairs,
            "UNSUPPORTED_EXPR_FOR_OPERATOR",
            "cannot be used in the condition of a join. Aggregate in a subquery.");
    Expr test = new ExpressionResolver(sql, scope).resolve(written);
    if (test.type() != AtomicType.BOOLEAN) {
      throw new AnalysisException(
              "JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE",
              "The condition of a join must be BOOLEAN, but this one is %s. Compare it with something."
                  .formatted(test.type().sql()))
          .at(written.place());
    }
    test.walk(
        node -> {
          if (!node.deterministic()) {
            throw new AnalysisException(
                    "INVALID_NON_DETERMINISTIC_EXPRESSIONS",
                    "The condition of a join must give the same answer each time. Compute the changing value in a subquery.")
                .at(written.place());
          }
        });
    return test;
  }

  private Relation joined(Expr condition) {
    // Time bounds are read from literals, however the user spelt the interval.
    Expr folded =
        condition.rewrite(
            node ->
                node.type() instanceof IntervalType
                    ? sql.fold(node).<Expr>map(value -> value).orElse(node)
                    : node);
    return new Relation(
        Join.of(left.plan(), right.plan(), type, folded),
        type.hasRightColumns() ? pairs.labels() : left.labels(),
        pairs.depth());
  }

  private List<String> commonNames() {
    StructType others = right.visible().plan().schema();
    return left.visible().plan().schema().names().stream()
        .filter(name -> others.indexOf(name) >= 0)
        .distinct()
        .toList();
  }

  /**
   * The keys come first, once each. A side's own copy of a key still answers to its qualified name.
   */
  private Relation using(List<String> names) {
    List<Expr> tests = new ArrayList<>(List.of(Literal.of(true, AtomicType.BOOLEAN)));
    List<Item> keys = new ArrayList<>();
    List<Item> copies = new ArrayList<>();
    Set<Integer> taken = new HashSet<>();
    for (String name : names) {
      int leftAt = position(left, name, "left");
      int rightAt = left.width() + position(right, name, "right");
      taken.addAll(List.of(leftAt, rightAt));
      Item ofLeft = pairs.item(leftAt);
      Item ofRight = pairs.item(rightAt);
      tests.add(sql.call("=", ofLeft.value(), ofRight.value()));
      keys.add(
          switch (type) {
            case RIGHT_OUTER -> ofRight;
            case FULL_OUTER ->
                new Item(sql.call("coalesce", ofLeft.value(), ofRight.value()), ofLeft.name());
            default -> ofLeft;
          });
      if (type.keepsMisses(1)) {
        copies.add(ofLeft.hidden(true));
      }
      if (type.hasRightColumns() && type != JoinType.RIGHT_OUTER) {
        copies.add(ofRight.hidden(true));
      }
    }
    Relation joined = joined(ShortCircuit.of(ShortCircuit.Kind.AND, tests));
    Stream<Item> others =
        IntStream.range(0, joined.width()).filter(at -> !taken.contains(at)).mapToObj(joined::item);
    return joined.project(
        Stream.concat(Stream.concat(keys.stream(), copies.stream()), others).toList());
  }

  private static int position(Relation side, String name, String which) {
    return side.match(Expression.Name.of(name))
        .orElseThrow(
            () ->
                new AnalysisException(
                    "UNRESOLVED_USING_COLUMN_FOR_JOIN",
                    "The %s side of the join has no column `%s`.%s"
                        .formatted(
                            which, name, Spelling.suggestion(name, side.plan().schema().names()))))
        .column()
        .index();
  }
}
