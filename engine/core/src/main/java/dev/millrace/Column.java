package dev.millrace;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.OverClause;
import dev.millrace.internal.sql.SqlParser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An expression over the columns of a {@link DataFrame}; {@link Functions} makes them. Where a
 * method takes an {@code Object}, that is a {@code Column} or a value for {@link Functions#lit}.
 */
public final class Column {
  private final Expression expression;
  private final boolean descending;

  Column(Expression expression) {
    this(expression, false);
  }

  private Column(Expression expression, boolean descending) {
    this.expression = expression;
    this.descending = descending;
  }

  public Column alias(String name) {
    return new Column(new Expression.Alias(operand(), name));
  }

  /** The same as {@link #alias}. */
  public Column as(String name) {
    return alias(name);
  }

  /** Names the columns of a generator, such as {@link Functions#posexplode}. */
  @SuppressWarnings("AvoidObjectArrays") // Spark's signature
  public Column as(String[] names) {
    return new Column(new Expression.MultiAlias(operand(), List.of(names)));
  }

  /** The type is written as in SQL, such as {@code decimal(10,2)}. */
  public Column cast(String type) {
    return new Column(new Expression.Cast(operand(), SqlParser.dataType(type), false, null));
  }

  /** Like {@link #cast}, but NULL for a value that cannot be converted. */
  public Column try_cast(String type) {
    return new Column(new Expression.Cast(operand(), SqlParser.dataType(type), true, null));
  }

  public Column equalTo(@Nullable Object other) {
    return call("=", this, other);
  }

  public Column notEqual(@Nullable Object other) {
    return Functions.not(equalTo(other));
  }

  /** Equality under which NULL equals NULL. */
  public Column eqNullSafe(@Nullable Object other) {
    return call("<=>", this, other);
  }

  public Column gt(Object other) {
    return call(">", this, other);
  }

  public Column geq(Object other) {
    return call(">=", this, other);
  }

  public Column lt(Object other) {
    return call("<", this, other);
  }

  public Column leq(Object other) {
    return call("<=", this, other);
  }

  /** Both bounds are included. */
  public Column between(Object lower, Object upper) {
    return geq(lower).and(leq(upper));
  }

  public Column isin(@Nullable Object... candidates) {
    return new Column(new Expression.In(operand(), operands(candidates), null));
  }

  public Column isNull() {
    return call("isnull", this);
  }

  public Column isNotNull() {
    return call("isnotnull", this);
  }

  public Column and(Column other) {
    return call("and", this, other);
  }

  public Column or(Column other) {
    return call("or", this, other);
  }

  public Column plus(Object other) {
    return call("+", this, other);
  }

  public Column minus(Object other) {
    return call("-", this, other);
  }

  public Column multiply(Object other) {
    return call("*", this, other);
  }

  public Column divide(Object other) {
    return call("/", this, other);
  }

  public Column mod(Object other) {
    return call("%", this, other);
  }

  /** SQL's LIKE: {@code %} stands for any text and {@code _} for one character. */
  public Column like(String pattern) {
    return call("like", this, pattern);
  }

  /** Whether the Java regular expression matches anywhere. */
  public Column rlike(String regex) {
    return call("rlike", this, regex);
  }

  public Column contains(Object text) {
    return call("contains", this, text);
  }

  public Column startsWith(Object text) {
    return call("startswith", this, text);
  }

  public Column endsWith(Object text) {
    return call("endswith", this, text);
  }

  /** The position counts from 1. */
  public Column substr(int position, int length) {
    return call("substr", this, position, length);
  }

  /** A field of a struct. */
  public Column getField(String name) {
    return new Column(new Expression.Field(operand(), name, null));
  }

  /** An element of an array, counted from 0, or the value of a map's key. */
  public Column getItem(Object key) {
    return new Column(new Expression.Subscript(operand(), Functions.lit(key).operand(), null));
  }

  /** Adds a branch to a column that {@link Functions#when} began. */
  public Column when(Column condition, @Nullable Object value) {
    List<Expression.When> branches = new ArrayList<>(openCase("when").branches());
    branches.add(branch(condition, value));
    return new Column(new Expression.Case(branches, null, null));
  }

  /** Ends a column that {@link Functions#when} began. */
  public Column otherwise(@Nullable Object value) {
    return new Column(
        new Expression.Case(
            openCase("otherwise").branches(), Functions.lit(value).operand(), null));
  }

  /** This aggregate, {@code lag} or {@code row_number}, for each row over a frame of its key. */
  public Column over(WindowSpec window) {
    if (operand() instanceof Expression.Call call) {
      return new Column(new Expression.Over(call, window.clause(), null));
    }
    throw new AnalysisException(
        "UNSUPPORTED_EXPR_FOR_WINDOW",
        "over() can only follow an aggregate, lag() or row_number().");
  }

  /** For {@link WindowSpec#orderBy}; NULLs come first. */
  public Column asc() {
    return new Column(expression, false);
  }

  /** For {@link WindowSpec#orderBy}, after the time; NULLs come last. */
  public Column desc() {
    return new Column(expression, true);
  }

  OverClause.Sort sort() {
    return new OverClause.Sort(operand(), descending, !descending);
  }

  private Expression.Case openCase(String method) {
    if (expression instanceof Expression.Case open && open.otherwise() == null) {
      return open;
    }
    throw new IllegalArgumentException(method + "() can only follow when().");
  }

  /** The expression without its alias, which means nothing inside another. */
  Expression operand() {
    return expression instanceof Expression.Alias alias ? alias.value() : expression;
  }

  static Expression.When branch(Column condition, @Nullable Object value) {
    return new Expression.When(condition.operand(), Functions.lit(value).operand());
  }

  static Column call(String function, @Nullable Object... arguments) {
    return new Column(new Expression.Call(function, operands(arguments), null));
  }

  static List<Expression> expressions(Column... columns) {
    return Stream.of(columns).map(column -> column.expression).toList();
  }

  static Column[] named(String first, String... more) {
    return Stream.concat(Stream.of(first), Stream.of(more))
        .map(Functions::col)
        .toArray(Column[]::new);
  }

  private static List<Expression> operands(@Nullable Object... values) {
    return Arrays.stream(values).map(value -> Functions.lit(value).operand()).toList();
  }
}
