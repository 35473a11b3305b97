package dev.millrace.internal.sql;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.Place;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Expression.Call;
import dev.millrace.internal.ast.Expression.Constant;
import dev.millrace.internal.sql.grammar.SparkSqlBaseVisitor;
import dev.millrace.internal.sql.grammar.SparkSqlParser.BetweenContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.DistinctFromContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.InContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.InQueryContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.IsContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.LikeContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.LikeSeveralContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.RlikeContext;
import dev.millrace.internal.types.AtomicType;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads the test that follows a value: BETWEEN, IN, LIKE or IS. */
final class PredicateReader extends SparkSqlBaseVisitor<Expression> {
  private final ExpressionReader expressions;
  private final Expression value;
  private final Place place;

  PredicateReader(ExpressionReader expressions, Expression value, Place place) {
    this.expressions = expressions;
    this.value = value;
    this.place = place;
  }

  @Override
  public Expression visitBetween(BetweenContext node) {
    return negated(
        node.not,
        call("between", value, expressions.visit(node.lower), expressions.visit(node.upper)));
  }

  @Override
  public Expression visitIn(InContext node) {
    return negated(node.not, new Expression.In(value, expressions.all(node.expression()), place));
  }

  @Override
  public Expression visitInQuery(InQueryContext node) {
    List<Expression> values =
        value instanceof Call row && row.function().equals("struct")
            ? row.arguments()
            : List.of(value);
    return negated(
        node.not, new Expression.Subquery(values, expressions.query(node.query()), place));
  }

  @Override
  public Expression visitLikeSeveral(LikeSeveralContext node) {
    List<Expression> tests = new ArrayList<>();
    for (Expression pattern : expressions.all(node.expression())) {
      tests.add(negated(node.not, call(node.ILIKE() != null ? "ilike" : "like", value, pattern)));
    }
    return tests.size() == 1
        ? tests.get(0)
        : new Call(node.ALL() != null ? "and" : "or", tests, place);
  }

  @Override
  public Expression visitLike(LikeContext node) {
    String function = node.ILIKE() != null ? "ilike" : "like";
    Expression pattern = expressions.visit(node.value());
    if (node.STRING() == null) {
      return negated(node.not, call(function, value, pattern));
    }
    String escape = StringLiterals.unquote(node.STRING().getText());
    if (escape.length() != 1) {
      throw new AnalysisException("INVALID_ESC", "ESCAPE takes exactly one character.").at(place);
    }
    return negated(
        node.not, call(function, value, pattern, Constant.of(escape, AtomicType.STRING)));
  }

  @Override
  public Expression visitRlike(RlikeContext node) {
    return negated(node.not, call("rlike", value, expressions.visit(node.value())));
  }

  @Override
  public Expression visitIs(IsContext node) {
    if (node.TRUE() != null || node.FALSE() != null) {
      return negated(
          node.not, call("<=>", value, Constant.of(node.TRUE() != null, AtomicType.BOOLEAN)));
    }
    return call(node.not == null ? "isnull" : "isnotnull", value);
  }

  @Override
  public Expression visitDistinctFrom(DistinctFromContext node) {
    Expression same = call("<=>", value, expressions.visit(node.value()));
    return node.not == null ? call("not", same) : same;
  }

  private Expression negated(@Nullable Token not, Expression test) {
    return not == null ? test : call("not", test);
  }

  private Expression call(String function, Expression... arguments) {
    return new Call(function, List.of(arguments), place);
  }
}
