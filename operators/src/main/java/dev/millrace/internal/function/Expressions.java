package dev.millrace.internal.function;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.TypeCoercion;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Builds typed expressions: it finds functions, adds implicit casts, and throws {@link
 * AnalysisException} for what does not fit.
 */
@SuppressWarnings("DoNotCallSuggester")
public final class Expressions {
  private final ZoneId zone;
  private final Function<String, DataType> ddlParser;

  public Expressions(ZoneId zone, Function<String, DataType> ddlParser) {
    this.zone = zone;
    this.ddlParser = ddlParser;
  }

  /** The session's time zone. */
  public ZoneId zone() {
    return zone;
  }

  /** A type or a schema, from DDL. */
  public DataType parseType(String ddl) {
    return ddlParser.apply(ddl);
  }

  public boolean isFunction(String name) {
    throw new UnsupportedOperationException();
  }

  public Set<String> functionNames() {
    throw new UnsupportedOperationException();
  }

  /**
   * A function in any letter case, or an operator such as {@code +}, {@code <=>} or {@code and}.
   */
  public Expr call(String name, List<Expr> arguments) {
    throw new UnsupportedOperationException();
  }

  public Expr call(String name, Expr... arguments) {
    return call(name, List.of(arguments));
  }

  /** Calls the public static method of that name whose parameters carry the arguments; no casts. */
  public Expr invoke(
      String name, Class<?> owner, String method, DataType type, List<Expr> arguments) {
    throw new UnsupportedOperationException();
  }

  public Expr invoke(String name, Class<?> owner, String method, DataType type, Expr... arguments) {
    return invoke(name, owner, method, type, List.of(arguments));
  }

  public Expr cast(Expr value, DataType target) {
    throw new UnsupportedOperationException();
  }

  public Expr tryCast(Expr value, DataType target) {
    throw new UnsupportedOperationException();
  }

  /** The argument at this position of a function, implicitly cast to a {@link Sql} type. */
  public Expr coerce(String function, int position, Expr argument, String sqlType) {
    throw new UnsupportedOperationException();
  }

  /** The values, each cast to their common type. */
  public List<Expr> unify(String function, List<Expr> values) {
    throw new UnsupportedOperationException();
  }

  public Optional<DataType> commonType(List<DataType> types) {
    return TypeCoercion.common(types);
  }

  public Expr caseWhen(List<Expr> conditions, List<Expr> values, @Nullable Expr otherwise) {
    throw new UnsupportedOperationException();
  }

  public Expr in(Expr value, List<Expr> candidates) {
    throw new UnsupportedOperationException();
  }

  public Expr struct(List<String> names, List<Expr> values) {
    throw new UnsupportedOperationException();
  }

  /** {@code base.name}, of a struct, an array of structs or a map. */
  public Expr field(Expr base, String name) {
    throw new UnsupportedOperationException();
  }

  /** {@code base[index]}. */
  public Expr subscript(Expr base, Expr index) {
    throw new UnsupportedOperationException();
  }

  /**
   * A lambda to pass to {@link #call}, which gives {@code body} the parameters once it knows their
   * types.
   */
  public Expr lambda(int parameterCount, Function<List<Expr>, Expr> body) {
    throw new UnsupportedOperationException();
  }

  /** A lambda to pass to {@link #invoke}. */
  public Expr lambda(List<DataType> parameterTypes, Function<List<Expr>, Expr> body) {
    throw new UnsupportedOperationException();
  }

  /** A struct of the values in which equal SQL values have equal bytes. */
  public Expr key(List<Expr> values) {
    throw new UnsupportedOperationException();
  }

  /** The value of a constant expression, whose error is thrown; empty if it is not constant. */
  public Optional<Literal> fold(Expr expression) {
    throw new UnsupportedOperationException();
  }
}
