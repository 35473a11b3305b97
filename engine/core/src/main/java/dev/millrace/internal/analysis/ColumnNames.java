package dev.millrace.internal.analysis;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Expression.Call;
import dev.millrace.internal.ast.Expression.Name;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The names that Spark gives to columns and fields without an alias. Only resolved expressions come
 * here.
 */
final class ColumnNames {
  /** Syntax that the parser turns into a call, with how it is printed. */
  private static final Map<String, String> SYNTAX =
      Map.ofEntries(
          Map.entry("not", "(NOT %s)"),
          Map.entry("window", "window"),
          Map.entry("session_window", "session_window"),
          Map.entry("negative", "(- %s)"),
          Map.entry("positive", "(+ %s)"),
          Map.entry("~", "~%s"),
          Map.entry("isnull", "(%s IS NULL)"),
          Map.entry("isnotnull", "(%s IS NOT NULL)"),
          Map.entry("div", "(%s div %s)"),
          Map.entry("like", "%s LIKE %s"),
          Map.entry("rlike", "RLIKE(%s, %s)"),
          Map.entry("if", "(IF(%s, %s, %s))"),
          Map.entry("extract", "extract(%s FROM %s)"),
          // Schemas and options are not shown.
          Map.entry("from_json", "from_json(%s)"),
          Map.entry("to_json", "to_json(%s)"),
          Map.entry("from_avro", "from_avro(%s)"),
          Map.entry("to_avro", "to_avro(%s)"),
          Map.entry("from_protobuf", "from_protobuf(%s)"),
          Map.entry("to_protobuf", "to_protobuf(%s)"),
          Map.entry("from_csv", "from_csv(%s)"),
          Map.entry("to_csv", "to_csv(%s)"));

  private static final String LAMBDA_PARAMETER = "namedlambdavariable()";

  private final Expressions sql;
  private final Relation input;
  private final List<String> parameters;

  ColumnNames(Expressions sql, Relation input) {
    this(sql, input, List.of());
  }

  private ColumnNames(Expressions sql, Relation input, List<String> parameters) {
    this.sql = sql;
    this.input = input;
    this.parameters = parameters;
  }

  static boolean isOperator(Call call) {
    return !Character.isLetter(call.function().charAt(0))
        || Set.of("and", "or", "not", "div").contains(call.function());
  }

  /** The name of a member of {@code struct(...)}; the position counts from 0. */
  static String ofField(Expression member, int position) {
    if (member instanceof Expression.Alias alias) {
      return alias.name();
    }
    if (member instanceof Name name) {
      return name.last();
    }
    if (member instanceof Expression.Field field) {
      return field.name();
    }
    if (member instanceof Expression.Subscript subscript
        && subscript.index() instanceof Expression.Constant index
        && index.literal().value() instanceof String key) {
      return key;
    }
    return "col" + (position + 1);
  }

  /** The name that an argument of {@code arrays_zip} gives its field. */
  static String ofZippedField(Expression member, int position) {
    return member instanceof Expression.Alias
            || member instanceof Name
            || member instanceof Expression.Field
        ? ofField(member, position)
        : Integer.toString(position);
  }

  /** A bare column keeps its qualifier, and the cast of one keeps its name. */
  Label ofColumn(Expression item) {
    if (item instanceof Expression.Alias alias) {
      return Label.fresh(alias.name());
    }
    Expression operand = item instanceof Expression.Cast cast ? cast.operand() : item;
    Optional<Relation.Match> column =
        operand instanceof Name name
            ? input.match(name).filter(match -> match.fields().isEmpty())
            : Optional.empty();
    if (column.isEmpty()) {
      return Label.fresh(
          item instanceof Name name && !ExpressionResolver.isBareFunction(name)
              ? name.last()
              : text(item));
    }
    Label source = input.labels().get(column.get().column().index());
    String written = column.get().written();
    return item instanceof Name && !TimeWindows.isAssigned(source)
        ? new Label(written, source.qualifier(), source.origin())
        : Label.fresh(written);
  }

  String text(Expression expression) {
    if (expression instanceof Name name) {
      return name(name);
    }
    if (expression instanceof Expression.Constant constant) {
      return literal(constant.literal());
    }
    if (expression instanceof Expression.TypedText typed) {
      return literal(ExpressionResolver.literal(sql, typed));
    }
    if (expression instanceof Call call) {
      return call(call);
    }
    if (expression instanceof Expression.Cast cast) {
      return "%s(%s AS %s)"
          .formatted(cast.lenient() ? "TRY_CAST" : "CAST", text(cast.operand()), cast.type().sql());
    }
    if (expression instanceof Expression.Over over) {
      return OverCalls.text(over, this::text);
    }
    if (expression instanceof Expression.Case choice) {
      return caseWhen(choice);
    }
    if (expression instanceof Expression.In in) {
      return "(%s IN (%s))".formatted(text(in.value()), String.join(", ", texts(in.candidates())));
    }
    if (expression instanceof Expression.Field field) {
      return text(field.base()) + "." + field.name();
    }
    if (expression instanceof Expression.Subscript subscript) {
      return (isStruct(subscript.base()) ? "%s.%s" : "%s[%s]")
          .formatted(text(subscript.base()), text(subscript.index()));
    }
    if (expression instanceof Expression.Alias alias) {
      return text(alias.value()) + " AS " + alias.name();
    }
    if (expression instanceof Expression.Lambda lambda) {
      ColumnNames inside =
          new ColumnNames(
              sql,
              input,
              Stream.concat(parameters.stream(), lambda.parameters().stream()).toList());
      return "lambdafunction(%s%s)"
          .formatted(
              inside.text(lambda.body()),
              (", " + LAMBDA_PARAMETER).repeat(lambda.parameters().size()));
    }
    return Stars.expand(sql, input, (Expression.Star) expression).stream()
        .map(Item::name)
        .collect(joining(", "));
  }

  private List<String> texts(List<Expression> expressions) {
    List<String> texts = new ArrayList<>();
    for (Expression expression : expressions) {
      texts.add(text(expression));
    }
    return texts;
  }

  private boolean isParameter(Name name) {
    return parameters.stream().anyMatch(name.parts().get(0)::equalsIgnoreCase);
  }

  private boolean isStruct(Expression base) {
    return base instanceof Name name
        && !isParameter(name)
        && input
            .match(name)
            .filter(
                match -> match.fields().isEmpty() && match.column().type() instanceof StructType)
            .isPresent();
  }

  private String name(Name name) {
    if (isParameter(name)) {
      return Stream.concat(Stream.of(LAMBDA_PARAMETER), name.parts().stream().skip(1))
          .collect(joining("."));
    }
    Optional<Relation.Match> match = input.match(name);
    if (match.isEmpty()) {
      return ExpressionResolver.isBareFunction(name)
          ? name.last().toLowerCase(Locale.ROOT) + "()"
          : "lateralAliasReference(" + String.join(".", name.parts()) + ")";
    }
    StringBuilder text = new StringBuilder(match.get().written());
    Expr value = match.get().column();
    for (String field : match.get().fields()) {
      text.append(value.type() instanceof MapType ? "[" + field + "]" : "." + field);
      value = sql.field(value, field);
    }
    return text.toString();
  }

  private String literal(Literal literal) {
    Object value = literal.value();
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    if (value instanceof String text) {
      return text;
    }
    if (value == null
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof byte[]) {
      return literal.toString();
    }
    String printed =
        String.valueOf(sql.fold(sql.cast(literal, AtomicType.STRING)).orElseThrow().value());
    return literal.type() instanceof AtomicType time ? time.sql() + " '" + printed + "'" : printed;
  }

  private String call(Call call) {
    String function = call.function().toLowerCase(Locale.ROOT);
    List<String> arguments =
        AggregateCalls.countsRows(call) ? List.of("1") : texts(call.arguments());
    if (SYNTAX.containsKey(function)) {
      return SYNTAX.get(function).formatted(arguments.toArray());
    }
    if (isOperator(call) && arguments.size() > 1) {
      String operator = " " + function.toUpperCase(Locale.ROOT) + " ";
      return "(".repeat(arguments.size() - 1)
          + arguments.get(0)
          + arguments.stream().skip(1).map(operand -> operator + operand + ")").collect(joining());
    }
    Expression filter = call.filter();
    return AggregateCalls.text(function, call.distinct(), arguments)
        + (filter == null ? "" : " FILTER (WHERE " + text(filter) + ")");
  }

  private String caseWhen(Expression.Case choice) {
    StringBuilder text = new StringBuilder("CASE");
    for (Expression.When branch : choice.branches()) {
      text.append(" WHEN ")
          .append(text(branch.condition()))
          .append(" THEN ")
          .append(text(branch.result()));
    }
    Expression otherwise = choice.otherwise();
    return text + (otherwise == null ? "" : " ELSE " + text(otherwise)) + " END";
  }
}
