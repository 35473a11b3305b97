package dev.millrace.internal.sql;

import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Expression.Call;
import dev.millrace.internal.ast.Expression.Constant;
import dev.millrace.internal.ast.Expression.Name;
import dev.millrace.internal.ast.Query;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.sql.grammar.SparkSqlBaseVisitor;
import dev.millrace.internal.sql.grammar.SparkSqlLexer;
import dev.millrace.internal.sql.grammar.SparkSqlParser.BinaryContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.CallContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.CaseContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.CastContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.ColumnContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.ConjunctionContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.ConstantContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.DisjunctionContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.ExceptContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.ExistsContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.ExpressionContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.ExtractContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.FieldContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.LambdaContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.NamedExpressionContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.NotContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.OperandContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.ParenthesizedContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.PostfixCastContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.PrimaryContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.QualifiedStarContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.QueryContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.SelectItemContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.SeparatedContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.ShiftContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.StarContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.SubscriptContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.TestedContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.TrimContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.TrimSideContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.UnaryContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.ValueContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.WhenClauseContext;
import dev.millrace.internal.types.AtomicType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree of an expression into an {@link Expression}; syntax becomes calls. */
final class ExpressionReader extends SparkSqlBaseVisitor<Expression> {
  /** With three arguments, these take a unit without quotes; each maps to what it then means. */
  private static final Set<String> NULL_TREATING =
      Set.of(
          "first",
          "first_value",
          "last",
          "last_value",
          "any_value",
          "collect_list",
          "collect_set",
          "array_agg");

  private static final Map<String, String> UNIT_FUNCTIONS =
      Map.of(
          "timestampadd",
          "timestampadd",
          "dateadd",
          "timestampadd",
          "date_add",
          "timestampadd",
          "timestampdiff",
          "timestampdiff",
          "datediff",
          "timestampdiff",
          "date_diff",
          "timestampdiff",
          "timediff",
          "timestampdiff");

  private final SqlText text;
  private final LiteralReader literals;
  private final TypeReader types;
  private final OverReader windows;
  private int depth;

  ExpressionReader(SqlText text) {
    this.text = text;
    literals = new LiteralReader(text);
    types = new TypeReader(text);
    windows = new OverReader(text, this);
  }

  OverReader windows() {
    return windows;
  }

  /**
   * A chain such as {@code a + b + c} is parsed by a loop, but its tree is as deep as it is long.
   */
  @Override
  public Expression visit(ParseTree tree) {
    boolean link =
        tree.getChild(0) instanceof ValueContext
            ? tree instanceof ValueContext
            : tree instanceof PrimaryContext && tree.getChild(0) instanceof PrimaryContext;
    if (link && ++depth > Expression.MAX_DEPTH) {
      throw Expression.tooDeep().at(text.place((ParserRuleContext) tree));
    }
    Expression expression = tree.accept(this);
    depth -= link ? 1 : 0;
    return expression;
  }

  List<Expression> all(List<? extends ParseTree> nodes) {
    List<Expression> expressions = new ArrayList<>(nodes.size());
    for (ParseTree node : nodes) {
      expressions.add(visit(node));
    }
    return expressions;
  }

  @Override
  public Expression visitSelectItem(SelectItemContext node) {
    if (node.columnNames() != null) {
      return new Expression.MultiAlias(
          visit(node.expression()), SqlText.names(node.columnNames().name()));
    }
    return aliased(node.expression(), node.name() != null ? node.name() : node.plainWord());
  }

  @Override
  public Expression visitNamedExpression(NamedExpressionContext node) {
    return aliased(node.expression(), node.name());
  }

  private Expression aliased(ExpressionContext node, @Nullable ParserRuleContext alias) {
    return alias == null ? visit(node) : new Expression.Alias(visit(node), SqlText.name(alias));
  }

  @Override
  public Expression visitLambda(LambdaContext node) {
    return new Expression.Lambda(
        SqlText.names(node.parameters), visit(node.expression()), text.place(node));
  }

  @Override
  public Expression visitDisjunction(DisjunctionContext node) {
    return connect(node, "or", all(node.conjunction()));
  }

  @Override
  public Expression visitConjunction(ConjunctionContext node) {
    return connect(node, "and", all(node.negation()));
  }

  private Expression connect(ParserRuleContext node, String connective, List<Expression> operands) {
    return operands.size() == 1
        ? operands.get(0)
        : new Call(connective, operands, text.place(node));
  }

  @Override
  public Expression visitExists(ExistsContext node) {
    return new Expression.Subquery(List.of(), query(node.query()), text.place(node));
  }

  Query query(QueryContext node) {
    return new QueryReader(text).query(node);
  }

  @Override
  public Expression visitNot(NotContext node) {
    return call(node, "not", visit(node.negation()));
  }

  @Override
  public Expression visitTested(TestedContext node) {
    Expression value = visit(node.value());
    return node.predicate() == null
        ? value
        : new PredicateReader(this, value, text.place(node)).visit(node.predicate());
  }

  @Override
  public Expression visitOperand(OperandContext node) {
    return visit(node.primary());
  }

  @Override
  public Expression visitUnary(UnaryContext node) {
    String operator = node.operator.getText();
    // The sign is part of a number, or the least INT would be the negation of a BIGINT.
    Token first = node.value().getStart();
    if (operator.equals("-")
        && first.getType() == SparkSqlLexer.NUMBER
        && first.equals(node.value().getStop())) {
      return literals.number(node, "-" + first.getText());
    }
    return call(
        node,
        operator.equals("-") ? "negative" : operator.equals("+") ? "positive" : operator,
        visit(node.value()));
  }

  @Override
  public Expression visitBinary(BinaryContext node) {
    Expression left = visit(node.left);
    Expression right = visit(node.right);
    String operator = lowerCase(node.operator.getText());
    return switch (operator) {
      case "<>", "!=" -> call(node, "not", call(node, "=", left, right));
      case "==" -> call(node, "=", left, right);
      case "!>" -> call(node, "<=", left, right);
      case "!<" -> call(node, ">=", left, right);
      case "||" -> call(node, "concat", left, right);
      default -> call(node, operator, left, right);
    };
  }

  @Override
  public Expression visitShift(ShiftContext node) {
    return call(node, node.shiftOperator().getText(), visit(node.left), visit(node.right));
  }

  @Override
  public Expression visitConstant(ConstantContext node) {
    return literals.visit(node.literal());
  }

  @Override
  public Expression visitCase(CaseContext node) {
    Expression subject = node.subject == null ? null : visit(node.subject);
    List<Expression.When> branches = new ArrayList<>();
    for (WhenClauseContext when : node.whenClause()) {
      Expression condition = visit(when.condition);
      branches.add(
          new Expression.When(
              subject == null ? condition : call(when.condition, "=", subject, condition),
              visit(when.result)));
    }
    return new Expression.Case(
        branches, node.otherwise == null ? null : visit(node.otherwise), text.place(node));
  }

  @Override
  public Expression visitCast(CastContext node) {
    return new Expression.Cast(
        visit(node.expression()),
        types.visit(node.dataType()),
        node.TRY_CAST() != null,
        text.place(node));
  }

  @Override
  public Expression visitPostfixCast(PostfixCastContext node) {
    return new Expression.Cast(
        visit(node.primary()), types.visit(node.dataType()), false, text.place(node));
  }

  @Override
  public Expression visitCall(CallContext node) {
    String function = lowerCase(SqlText.name(node.functionName()));
    List<Expression> arguments = all(node.namedExpression());
    String withUnit = UNIT_FUNCTIONS.get(function);
    if (withUnit != null && arguments.size() == 3) {
      if (!(arguments.get(0) instanceof Name)) {
        throw text.error(
            node.namedExpression(0),
            "INVALID_PARAMETER_VALUE.DATETIME_UNIT",
            "`%s` takes a unit without quotes first, such as DAY.".formatted(function));
      }
      function = withUnit;
      arguments.set(0, wordAsText(arguments.get(0)));
    }
    if (node.nulls != null) {
      applyNullTreatment(node, function, arguments);
    }
    Call call =
        new Call(
            function,
            arguments,
            node.DISTINCT() != null,
            node.filter == null ? null : visit(node.filter),
            text.place(node));
    return node.OVER() == null
        ? call
        : new Expression.Over(call, windows.read(node.windowSpec()), text.place(node));
  }

  /** IGNORE NULLS and RESPECT NULLS become the function's second argument, or lag's fourth. */
  private void applyNullTreatment(CallContext node, String function, List<Expression> arguments) {
    boolean ignore = node.IGNORE_NULLS() != null;
    if (function.equals("lag") && !arguments.isEmpty() && arguments.size() <= 3) {
      List<Expression> defaults =
          List.of(
              Constant.of(1, AtomicType.INT),
              Constant.of(null, AtomicType.VOID),
              Constant.of(ignore, AtomicType.BOOLEAN));
      arguments.addAll(defaults.subList(arguments.size() - 1, defaults.size()));
      return;
    }
    if (!NULL_TREATING.contains(function)) {
      throw text.error(
          node,
          "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
          "`%s` does not take %s NULLS. Leave that out."
              .formatted(function, ignore ? "IGNORE" : "RESPECT"));
    }
    if (arguments.size() == 2) {
      arguments.remove(1);
    }
    if (arguments.size() == 1) {
      arguments.add(Expression.Constant.of(ignore, AtomicType.BOOLEAN));
    }
  }

  @Override
  public Expression visitExtract(ExtractContext node) {
    return call(node, "extract", wordAsText(visit(node.expression())), visit(node.value()));
  }

  private static Expression wordAsText(Expression word) {
    return word instanceof Name name
        ? new Constant(Literal.of(String.join(".", name.parts()), AtomicType.STRING), name.place())
        : word;
  }

  @Override
  public Expression visitTrimSide(TrimSideContext node) {
    String function = node.LEADING() != null ? "ltrim" : node.TRAILING() != null ? "rtrim" : "trim";
    return new Call(function, all(node.value()), text.place(node));
  }

  @Override
  public Expression visitTrim(TrimContext node) {
    return new Call("trim", all(node.value()), text.place(node));
  }

  @Override
  public Expression visitSeparated(SeparatedContext node) {
    return new Call(lowerCase(node.function.getText()), all(node.value()), text.place(node));
  }

  @Override
  public Expression visitColumn(ColumnContext node) {
    return new Name(List.of(SqlText.name(node)), text.place(node));
  }

  @Override
  public Expression visitStar(StarContext node) {
    return new Expression.Star(List.of(), excepted(node.except()), text.place(node));
  }

  @Override
  public Expression visitQualifiedStar(QualifiedStarContext node) {
    if (visit(node.primary()) instanceof Name target) {
      return new Expression.Star(target.parts(), excepted(node.except()), text.place(node));
    }
    throw text.error(
        node,
        "PARSE_SYNTAX_ERROR",
        "Only a name can stand before `.*`. Give this an alias in a subquery, and expand that.");
  }

  private List<Name> excepted(@Nullable ExceptContext node) {
    return node == null
        ? List.of()
        : node.qualifiedName().stream()
            .map(name -> new Name(SqlText.parts(name), text.place(name)))
            .toList();
  }

  @Override
  public Expression visitParenthesized(ParenthesizedContext node) {
    List<Expression> values = all(node.namedExpression());
    return values.size() == 1 ? values.get(0) : new Call("struct", values, text.place(node));
  }

  @Override
  public Expression visitField(FieldContext node) {
    Expression base = visit(node.primary());
    String field = SqlText.name(node.name());
    return base instanceof Name name
        ? new Name(
            Stream.concat(name.parts().stream(), Stream.of(field)).toList(), text.place(node))
        : new Expression.Field(base, field, text.place(node));
  }

  @Override
  public Expression visitSubscript(SubscriptContext node) {
    return new Expression.Subscript(visit(node.primary()), visit(node.value()), text.place(node));
  }

  private Expression call(ParserRuleContext node, String function, Expression... arguments) {
    return new Call(function, List.of(arguments), text.place(node));
  }

  private static String lowerCase(String word) {
    return word.toLowerCase(Locale.ROOT);
  }
}
