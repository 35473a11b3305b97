package dev.millrace;

import dev.millrace.internal.api.ColumnNames;
import dev.millrace.internal.api.JavaLiterals;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.sql.SqlParser;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes {@link Column}s, under the names that Spark uses. {@link #expr} reaches every function. */
public final class Functions {
  private Functions() {}

  /** A column by name, such as {@code amount}, {@code payment.amount} or {@code payment.*}. */
  public static Column col(String name) {
    return new Column(ColumnNames.parse(name));
  }

  /** A constant: a number, a string, a boolean, bytes, a {@code java.time} value or null. */
  public static Column lit(@Nullable Object value) {
    return value instanceof Column column ? column : new Column(JavaLiterals.of(value));
  }

  /** A SQL expression, with an optional alias. */
  public static Column expr(String sql) {
    return new Column(SqlParser.selectItem(sql));
  }

  /** Any function, by its SQL name. */
  public static Column call_function(String name, Column... arguments) {
    return Column.call(name, (Object[]) arguments);
  }

  /** Begins a CASE, which {@link Column#when} and {@link Column#otherwise} continue. */
  public static Column when(Column condition, @Nullable Object value) {
    return new Column(new Expression.Case(List.of(Column.branch(condition, value)), null, null));
  }

  public static Column not(Column condition) {
    return Column.call("not", condition);
  }

  public static Column coalesce(Column... values) {
    return call_function("coalesce", values);
  }

  /** The fields take the names, or the aliases, of the columns. */
  public static Column struct(Column... fields) {
    return new Column(new Expression.Call("struct", Column.expressions(fields), null));
  }

  public static Column struct(String field, String... more) {
    return struct(Column.named(field, more));
  }

  /** Names and values alternate; the names are constants. */
  public static Column named_struct(Column... namesAndValues) {
    return call_function("named_struct", namesAndValues);
  }

  /** The schema is written as in SQL, such as {@code card STRING, amount DOUBLE}. */
  public static Column from_json(Column json, String schema) {
    return Column.call("from_json", json, schema);
  }

  public static Column to_json(Column value) {
    return Column.call("to_json", value);
  }

  /** A row for each element of an array, or each entry of a map. */
  public static Column explode(Column collection) {
    return Column.call("explode", collection);
  }

  /** Like {@link #explode}, but an empty or NULL collection gives one row of NULLs. */
  public static Column explode_outer(Column collection) {
    return Column.call("explode_outer", collection);
  }

  /** Like {@link #explode}, with the position, from 0, as the first column. */
  public static Column posexplode(Column collection) {
    return Column.call("posexplode", collection);
  }

  public static Column posexplode_outer(Column collection) {
    return Column.call("posexplode_outer", collection);
  }

  /** A row for each struct of an array, with its fields as the columns. */
  public static Column inline(Column structs) {
    return Column.call("inline", structs);
  }

  public static Column inline_outer(Column structs) {
    return Column.call("inline_outer", structs);
  }

  /** Deals values into rows; the first argument is the constant number of rows. */
  public static Column stack(Column... countAndValues) {
    return call_function("stack", countAndValues);
  }

  /** One STRING column for each named member of a JSON object. */
  public static Column json_tuple(Column json, String... members) {
    return Column.call("json_tuple", Stream.concat(Stream.of(json), Stream.of(members)).toArray());
  }

  /** The rows in which the value is not NULL; {@code col("*")} counts all. */
  public static Column count(Column value) {
    return Column.call("count", value);
  }

  public static Column count(String column) {
    return count(col(column));
  }

  public static Column sum(Column value) {
    return Column.call("sum", value);
  }

  public static Column sum(String column) {
    return sum(col(column));
  }

  public static Column avg(Column value) {
    return Column.call("avg", value);
  }

  public static Column avg(String column) {
    return avg(col(column));
  }

  public static Column min(Column value) {
    return Column.call("min", value);
  }

  public static Column min(String column) {
    return min(col(column));
  }

  public static Column max(Column value) {
    return Column.call("max", value);
  }

  public static Column max(String column) {
    return max(col(column));
  }
}
