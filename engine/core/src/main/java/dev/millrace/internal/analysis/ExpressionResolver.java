package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.aggregate.Aggregates;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Expression.Call;
import dev.millrace.internal.ast.Expression.Name;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.Retype;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.generator.Generators;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Gives the expressions of one clause their meaning and their types. */
final class ExpressionResolver {
  /** Functions that may be written without parentheses, unless a column has the name. */
  private static final Set<String> BARE_FUNCTIONS = Set.of("current_date", "current_timestamp");

  private final Expressions sql;
  private final Scope scope;
  private final NavigableMap<String, Expr> parameters =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Limits limits = new Limits();

  /** One node may stand in several places, as the operand of a simple CASE does. */
  private final IdentityHashMap<Expression, Expr> resolved = new IdentityHashMap<>();

  private int depth;

  ExpressionResolver(Expressions sql, Scope scope) {
    this.sql = sql;
    this.scope = scope;
  }

  Expr resolve(Expression expression) {
    Expr value = resolved.get(expression);
    if (value != null) {
      return value;
    }
    try {
      if (depth++ > Expression.MAX_DEPTH) {
        throw Expression.tooDeep();
      }
      value = build(expression);
      limits.checkSize(expression, value.type());
    } catch (AnalysisException e) {
      throw e.at(expression.place());
    } finally {
      depth--;
    }
    resolved.put(expression, value);
    return value;
  }

  /** The arguments of a function, with each star expanded. */
  List<Expr> arguments(Call call) {
    List<Expr> arguments = new ArrayList<>();
    for (Expression argument : call.arguments()) {
      if (argument instanceof Expression.Star star && !ColumnNames.isOperator(call)) {
        expand(star).forEach(item -> arguments.add(item.value()));
      } else if (argument instanceof Expression.Lambda lambda) {
        arguments.add(lambda(lambda));
      } else {
        arguments.add(resolve(argument));
      }
    }
    return arguments;
  }

  /** The arguments of a call that is not itself resolved here. */
  List<Expr> nestedArguments(Call call) {
    depth++;
    List<Expr> arguments = arguments(call);
    depth--;
    return arguments;
  }

  private Expr build(Expression expression) {
    if (expression instanceof Name name) {
      return name(name);
    }
    if (expression instanceof Expression.Constant constant) {
      return constant.literal();
    }
    if (expression instanceof Expression.TypedText typed) {
      return literal(sql, typed);
    }
    if (expression instanceof Call call) {
      return Aggregates.isAggregate(call.function()) ? scope.aggregate(call) : call(call);
    }
    if (expression instanceof Expression.Over over) {
      return scope
          .over(over)
          .orElseThrow(
              () ->
                  new AnalysisException(
                      "WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE",
                      "OVER can only be used in the items of a SELECT, outside any aggregate or other OVER. Compute it in a subquery, and use its alias here."));
    }
    if (expression instanceof Expression.Cast cast) {
      Expr operand = resolve(cast.operand());
      return sql.explicitCast(operand, cast.type(), cast.lenient());
    }
    if (expression instanceof Expression.Case choice) {
      return caseWhen(choice);
    }
    if (expression instanceof Expression.In in) {
      return sql.in(resolve(in.value()), all(in.candidates()));
    }
    if (expression instanceof Expression.Field field) {
      return sql.field(resolve(field.base()), field.name());
    }
    if (expression instanceof Expression.Subscript subscript) {
      return sql.subscript(resolve(subscript.base()), resolve(subscript.index()));
    }
    if (expression instanceof Expression.Alias alias) {
      return resolve(alias.value());
    }
    if (expression instanceof Expression.Subquery) {
      throw new AnalysisException(
          "UNSUPPORTED_FEATURE",
          "IN or EXISTS with a subquery must be a whole condition of an outer WHERE, or one that AND connects. Use a LEFT JOIN instead.");
    }
    if (expression instanceof Expression.MultiAlias) {
      throw new AnalysisException(
          "MULTI_ALIAS_WITHOUT_GENERATOR",
          "Only a generator, such as posexplode, takes a list of aliases. Give one alias.");
    }
    throw expression instanceof Expression.Star
        ? new AnalysisException(
            "INVALID_USAGE_OF_STAR_OR_REGEX",
            "`*` stands for several columns, so it can only be a whole item of SELECT or an argument of a function.")
        : new AnalysisException(
            "INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION",
            "A lambda can only be an argument of a function that takes one.");
  }

  private List<Expr> all(List<Expression> expressions) {
    List<Expr> values = new ArrayList<>(expressions.size());
    for (Expression expression : expressions) {
      values.add(resolve(expression));
    }
    return values;
  }

  private Expr name(Name name) {
    Expr parameter = parameters.get(name.parts().get(0));
    Optional<Scope.Binding> binding =
        parameter == null
            ? scope.find(name)
            : Optional.of(Scope.Binding.ofFirstPart(parameter, name));
    if (binding.isEmpty()) {
      if (isBareFunction(name)) {
        return call(Call.of(name.last()));
      }
      throw NameErrors.unknownColumn(
          name,
          scope.input(),
          Stream.concat(parameters.keySet().stream(), scope.aliases().stream()).toList());
    }
    Expr value = binding.get().value();
    for (String field : binding.get().fields()) {
      value = sql.field(value, field);
    }
    return value;
  }

  static boolean isBareFunction(Name name) {
    return name.parts().size() == 1
        && BARE_FUNCTIONS.contains(name.last().toLowerCase(Locale.ROOT));
  }

  static Literal literal(Expressions sql, Expression.TypedText typed) {
    return sql.fold(sql.tryCast(Literal.of(typed.text(), AtomicType.STRING), typed.type()))
        .filter(literal -> !literal.isNull())
        .orElseThrow(
            () ->
                new AnalysisException(
                    "INVALID_TYPED_LITERAL",
                    "'%s' is no %s. Write it as '2025-01-31%s'."
                        .formatted(
                            typed.text(),
                            typed.type().sql(),
                            typed.type() == AtomicType.DATE ? "" : " 23:59:00")));
  }

  private Expr call(Call call) {
    String function = call.function();
    if (TimeWindows.isWindow(call)) {
      return TimeWindows.column(scope.input());
    }
    if (OverCalls.needsOver(function)) {
      throw new AnalysisException(
          "WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE",
          "`%s` needs a window. Add OVER (PARTITION BY … ORDER BY …).".formatted(function));
    }
    if (Generators.isGenerator(function)) {
      throw GeneratorCalls.misplaced(call, depth > 1);
    }
    if (!sql.isFunction(function)) {
      throw NameErrors.unknownFunction(function, sql);
    }
    requirePlain(call);
    return switch (function.toLowerCase(Locale.ROOT)) {
      case "struct" -> Stars.struct(sql, fields(call.arguments(), ColumnNames::ofField));
      case "arrays_zip" -> zip(fields(call.arguments(), ColumnNames::ofZippedField));
      case "and", "or" -> connect(function, arguments(call));
      default -> sql.call(function, arguments(call));
    };
  }

  static void requirePlain(Call call) {
    if (call.distinct() || call.filter() != null) {
      throw new AnalysisException(
          "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
          "`%s` is no aggregate, so it takes no %s."
              .formatted(call.function(), call.distinct() ? "DISTINCT" : "FILTER"));
    }
  }

  /** A balanced tree keeps the operands in order, and a long list of them shallow. */
  private Expr connect(String connective, List<Expr> operands) {
    if (operands.size() <= 2) {
      return sql.call(connective, operands);
    }
    int middle = (operands.size() + 1) / 2;
    List<Expr> rest = operands.subList(middle, operands.size());
    return sql.call(
        connective,
        connect(connective, operands.subList(0, middle)),
        rest.size() == 1 ? rest.get(0) : connect(connective, rest));
  }

  private Expr zip(List<Item> arrays) {
    Expr zipped = sql.call("arrays_zip", arrays.stream().map(Item::value).toList());
    List<DataType> types = ((ArrayType) zipped.type()).element().memberTypes();
    return Retype.of(
        zipped, new ArrayType(StructType.of(arrays.stream().map(Item::name).toList(), types)));
  }

  private List<Item> fields(
      List<Expression> members, BiFunction<Expression, Integer, String> naming) {
    List<Item> fields = new ArrayList<>();
    for (Expression member : members) {
      if (member instanceof Expression.Star star) {
        fields.addAll(expand(star));
      } else {
        fields.add(new Item(resolve(member), naming.apply(member, fields.size())));
      }
    }
    return fields;
  }

  private List<Item> expand(Expression.Star star) {
    return Stars.expand(sql, scope.input(), star);
  }

  private Expr caseWhen(Expression.Case choice) {
    List<Expr> conditions = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    for (Expression.When branch : choice.branches()) {
      conditions.add(resolve(branch.condition()));
      results.add(resolve(branch.result()));
    }
    Expression otherwise = choice.otherwise();
    return sql.caseWhen(conditions, results, otherwise == null ? null : resolve(otherwise));
  }

  private Expr lambda(Expression.Lambda lambda) {
    List<String> names = lambda.parameters();
    if (names.stream().map(name -> name.toLowerCase(Locale.ROOT)).distinct().count()
        < names.size()) {
      throw new AnalysisException(
              "INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES",
              "Two parameters of this lambda have one name. Rename one.")
          .at(lambda.place());
    }
    return sql.lambda(
        names.size(),
        values -> {
          ExpressionResolver inside = new ExpressionResolver(sql, scope);
          inside.depth = depth;
          inside.parameters.putAll(parameters);
          for (int i = 0; i < names.size(); i++) {
            inside.parameters.put(names.get(i), values.get(i));
          }
          return inside.resolve(lambda.body());
        });
  }
}
