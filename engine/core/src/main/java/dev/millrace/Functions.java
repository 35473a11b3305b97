package dev.millrace;

import static dev.millrace.internal.types.AtomicType.STRING;

import dev.millrace.internal.api.ColumnNames;
import dev.millrace.internal.api.JavaLiterals;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.sql.SqlParser;
import dev.millrace.internal.types.MapType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes {@link Column}s, under the names that Spark uses. {@link #expr} reaches every function. */
public final class Functions {
  private static final AtomicLong LAMBDAS = new AtomicLong();

  private Functions() {}

  /** Marks the table of a join, as in Spark. A table is broadcast also without it. */
  public static DataFrame broadcast(DataFrame table) {
    return table.hint("broadcast");
  }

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

  /** Takes Spark's JSON options, such as {@code mode}. */
  public static Column from_json(Column json, String schema, Map<String, String> options) {
    return Column.call("from_json", json, schema, options(options));
  }

  public static Column to_json(Column value, Map<String, String> options) {
    return Column.call("to_json", value, options(options));
  }

  public static Column to_json(Column value) {
    return Column.call("to_json", value);
  }

  public static Column from_avro(Column data, String jsonFormatSchema) {
    return Column.call("from_avro", data, jsonFormatSchema);
  }

  public static Column from_avro(
      Column data, String jsonFormatSchema, Map<String, String> options) {
    return Column.call("from_avro", data, jsonFormatSchema, options(options));
  }

  /** Reads Confluent's wire format, into the type of the subject's latest schema. */
  public static Column from_avro(Column data, String subject, String schemaRegistryAddress) {
    return Column.call("from_avro", data, subject, schemaRegistryAddress);
  }

  public static Column from_avro(
      Column data, String subject, String schemaRegistryAddress, Map<String, String> options) {
    return Column.call("from_avro", data, subject, schemaRegistryAddress, options(options));
  }

  public static Column to_avro(Column data) {
    return Column.call("to_avro", data);
  }

  public static Column to_avro(Column data, String jsonFormatSchema) {
    return Column.call("to_avro", data, jsonFormatSchema);
  }

  /** Writes Confluent's wire format, in the latest schema of a constant subject. */
  public static Column to_avro(Column data, Column subject, String schemaRegistryAddress) {
    return Column.call("to_avro", data, subject, schemaRegistryAddress);
  }

  public static Column to_avro(
      Column data, Column subject, String schemaRegistryAddress, Map<String, String> options) {
    return Column.call("to_avro", data, subject, schemaRegistryAddress, options(options));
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

  public static Column upper(Column text) {
    return Column.call("upper", text);
  }

  public static Column lower(Column text) {
    return Column.call("lower", text);
  }

  public static Column length(Column text) {
    return Column.call("length", text);
  }

  public static Column trim(Column text) {
    return Column.call("trim", text);
  }

  public static Column ltrim(Column text) {
    return Column.call("ltrim", text);
  }

  public static Column rtrim(Column text) {
    return Column.call("rtrim", text);
  }

  public static Column initcap(Column text) {
    return Column.call("initcap", text);
  }

  public static Column concat(Column... values) {
    return call_function("concat", values);
  }

  public static Column concat_ws(String separator, Column... values) {
    return call_function(
        "concat_ws",
        Stream.concat(Stream.of(lit(separator)), Stream.of(values)).toArray(Column[]::new));
  }

  public static Column substring(Column text, int position, int length) {
    return Column.call("substring", text, position, length);
  }

  public static Column substring_index(Column text, String delimiter, int count) {
    return Column.call("substring_index", text, delimiter, count);
  }

  public static Column split(Column text, String regex) {
    return Column.call("split", text, regex);
  }

  public static Column replace(Column text, Column search, Column replacement) {
    return Column.call("replace", text, search, replacement);
  }

  public static Column lpad(Column text, int length, String pad) {
    return Column.call("lpad", text, length, pad);
  }

  public static Column rpad(Column text, int length, String pad) {
    return Column.call("rpad", text, length, pad);
  }

  public static Column instr(Column text, String search) {
    return Column.call("instr", text, search);
  }

  public static Column regexp_extract(Column text, String regex, int group) {
    return Column.call("regexp_extract", text, regex, group);
  }

  public static Column regexp_replace(Column text, String regex, String replacement) {
    return Column.call("regexp_replace", text, regex, replacement);
  }

  public static Column levenshtein(Column left, Column right) {
    return Column.call("levenshtein", left, right);
  }

  public static Column base64(Column bytes) {
    return Column.call("base64", bytes);
  }

  public static Column unbase64(Column text) {
    return Column.call("unbase64", text);
  }

  public static Column md5(Column bytes) {
    return Column.call("md5", bytes);
  }

  public static Column sha1(Column bytes) {
    return Column.call("sha1", bytes);
  }

  public static Column sha2(Column bytes, int bits) {
    return Column.call("sha2", bytes, bits);
  }

  public static Column hash(Column... values) {
    return call_function("hash", values);
  }

  public static Column xxhash64(Column... values) {
    return call_function("xxhash64", values);
  }

  public static Column abs(Column value) {
    return Column.call("abs", value);
  }

  public static Column ceil(Column value) {
    return Column.call("ceil", value);
  }

  public static Column floor(Column value) {
    return Column.call("floor", value);
  }

  public static Column round(Column value) {
    return Column.call("round", value);
  }

  public static Column round(Column value, int scale) {
    return Column.call("round", value, scale);
  }

  public static Column sqrt(Column value) {
    return Column.call("sqrt", value);
  }

  public static Column exp(Column value) {
    return Column.call("exp", value);
  }

  public static Column log(Column value) {
    return Column.call("log", value);
  }

  public static Column log10(Column value) {
    return Column.call("log10", value);
  }

  public static Column pow(Column base, Object exponent) {
    return Column.call("pow", base, exponent);
  }

  public static Column sin(Column radians) {
    return Column.call("sin", radians);
  }

  public static Column cos(Column radians) {
    return Column.call("cos", radians);
  }

  public static Column asin(Column value) {
    return Column.call("asin", value);
  }

  public static Column acos(Column value) {
    return Column.call("acos", value);
  }

  public static Column atan2(Column y, Column x) {
    return Column.call("atan2", y, x);
  }

  public static Column radians(Column degrees) {
    return Column.call("radians", degrees);
  }

  public static Column degrees(Column radians) {
    return Column.call("degrees", radians);
  }

  public static Column pmod(Column dividend, Column divisor) {
    return Column.call("pmod", dividend, divisor);
  }

  public static Column greatest(Column... values) {
    return call_function("greatest", values);
  }

  public static Column least(Column... values) {
    return call_function("least", values);
  }

  public static Column isnan(Column value) {
    return Column.call("isnan", value);
  }

  public static Column nullif(Column value, Column other) {
    return Column.call("nullif", value, other);
  }

  public static Column current_timestamp() {
    return Column.call("current_timestamp");
  }

  public static Column current_date() {
    return Column.call("current_date");
  }

  public static Column to_date(Column text) {
    return Column.call("to_date", text);
  }

  public static Column to_date(Column text, String pattern) {
    return Column.call("to_date", text, pattern);
  }

  public static Column to_timestamp(Column text) {
    return Column.call("to_timestamp", text);
  }

  public static Column to_timestamp(Column text, String pattern) {
    return Column.call("to_timestamp", text, pattern);
  }

  public static Column date_format(Column time, String pattern) {
    return Column.call("date_format", time, pattern);
  }

  public static Column date_trunc(String unit, Column time) {
    return Column.call("date_trunc", unit, time);
  }

  public static Column date_add(Column date, int days) {
    return Column.call("date_add", date, days);
  }

  public static Column date_sub(Column date, int days) {
    return Column.call("date_sub", date, days);
  }

  public static Column datediff(Column end, Column start) {
    return Column.call("datediff", end, start);
  }

  public static Column year(Column date) {
    return Column.call("year", date);
  }

  public static Column month(Column date) {
    return Column.call("month", date);
  }

  public static Column dayofmonth(Column date) {
    return Column.call("dayofmonth", date);
  }

  public static Column dayofweek(Column date) {
    return Column.call("dayofweek", date);
  }

  public static Column hour(Column time) {
    return Column.call("hour", time);
  }

  public static Column minute(Column time) {
    return Column.call("minute", time);
  }

  public static Column second(Column time) {
    return Column.call("second", time);
  }

  public static Column unix_timestamp(Column time) {
    return Column.call("unix_timestamp", time);
  }

  public static Column unix_millis(Column time) {
    return Column.call("unix_millis", time);
  }

  public static Column unix_micros(Column time) {
    return Column.call("unix_micros", time);
  }

  public static Column from_unixtime(Column seconds) {
    return Column.call("from_unixtime", seconds);
  }

  public static Column timestamp_seconds(Column seconds) {
    return Column.call("timestamp_seconds", seconds);
  }

  public static Column timestamp_millis(Column millis) {
    return Column.call("timestamp_millis", millis);
  }

  public static Column timestamp_micros(Column micros) {
    return Column.call("timestamp_micros", micros);
  }

  /**
   * Tumbling windows, as a struct of {@code start} and {@code end} that is named {@code window}.
   */
  public static Column window(Column time, String windowDuration) {
    return window(time, windowDuration, windowDuration);
  }

  /** Sliding windows: a row counts in each that holds its time. */
  public static Column window(Column time, String windowDuration, String slideDuration) {
    return window(time, windowDuration, slideDuration, "0 seconds");
  }

  /** Windows whose starts are moved from 1970-01-01 00:00:00 UTC by {@code startTime}. */
  public static Column window(
      Column time, String windowDuration, String slideDuration, String startTime) {
    return call_function("window", time, lit(windowDuration), lit(slideDuration), lit(startTime));
  }

  /**
   * Sessions that end after a gap with no row, as a struct of {@code start} and {@code end} that is
   * named {@code session_window}.
   */
  public static Column session_window(Column time, String gapDuration) {
    return session_window(time, lit(gapDuration));
  }

  /** Sessions in which each row has its own gap: text such as {@code 5 minutes}, or an interval. */
  public static Column session_window(Column time, Column gapDuration) {
    return call_function("session_window", time, gapDuration);
  }

  /** The event time of a window: its last microsecond. */
  public static Column window_time(Column window) {
    return call_function("window_time", window);
  }

  public static Column from_utc_timestamp(Column time, String zone) {
    return Column.call("from_utc_timestamp", time, zone);
  }

  public static Column to_utc_timestamp(Column time, String zone) {
    return Column.call("to_utc_timestamp", time, zone);
  }

  public static Column array(Column... elements) {
    return call_function("array", elements);
  }

  public static Column map(Column... keysAndValues) {
    return call_function("map", keysAndValues);
  }

  public static Column size(Column collection) {
    return Column.call("size", collection);
  }

  public static Column array_contains(Column array, Object value) {
    return Column.call("array_contains", array, value);
  }

  public static Column array_distinct(Column array) {
    return Column.call("array_distinct", array);
  }

  public static Column array_join(Column array, String separator) {
    return Column.call("array_join", array, separator);
  }

  public static Column sort_array(Column array) {
    return Column.call("sort_array", array);
  }

  public static Column element_at(Column collection, Object indexOrKey) {
    return Column.call("element_at", collection, indexOrKey);
  }

  public static Column try_element_at(Column collection, Object indexOrKey) {
    return Column.call("try_element_at", collection, indexOrKey);
  }

  public static Column map_keys(Column map) {
    return Column.call("map_keys", map);
  }

  public static Column map_values(Column map) {
    return Column.call("map_values", map);
  }

  public static Column get_json_object(Column json, String path) {
    return Column.call("get_json_object", json, path);
  }

  public static Column from_csv(Column csv, String schema) {
    return Column.call("from_csv", csv, schema);
  }

  public static Column to_csv(Column struct) {
    return Column.call("to_csv", struct);
  }

  public static Column from_csv(Column csv, String schema, Map<String, String> options) {
    return Column.call("from_csv", csv, schema, options(options));
  }

  public static Column to_csv(Column struct, Map<String, String> options) {
    return Column.call("to_csv", struct, options(options));
  }

  /** The file is a descriptor set, as {@code protoc --descriptor_set_out} writes. */
  public static Column from_protobuf(Column data, String messageName, String descFilePath) {
    return Column.call("from_protobuf", data, messageName, descFilePath);
  }

  public static Column from_protobuf(
      Column data, String messageName, String descFilePath, Map<String, String> options) {
    return Column.call("from_protobuf", data, messageName, descFilePath, options(options));
  }

  public static Column from_protobuf(Column data, String messageName, byte[] descriptorSet) {
    return Column.call("from_protobuf", data, messageName, descriptorSet);
  }

  public static Column from_protobuf(
      Column data, String messageName, byte[] descriptorSet, Map<String, String> options) {
    return Column.call("from_protobuf", data, messageName, descriptorSet, options(options));
  }

  /** Reads Confluent's wire format; the options name the schema registry and the subject. */
  public static Column from_protobuf(Column data, Map<String, String> options) {
    return Column.call("from_protobuf", data, options(options));
  }

  public static Column to_protobuf(Column struct, String messageName, String descFilePath) {
    return Column.call("to_protobuf", struct, messageName, descFilePath);
  }

  public static Column to_protobuf(
      Column struct, String messageName, String descFilePath, Map<String, String> options) {
    return Column.call("to_protobuf", struct, messageName, descFilePath, options(options));
  }

  public static Column to_protobuf(Column struct, String messageName, byte[] descriptorSet) {
    return Column.call("to_protobuf", struct, messageName, descriptorSet);
  }

  public static Column to_protobuf(
      Column struct, String messageName, byte[] descriptorSet, Map<String, String> options) {
    return Column.call("to_protobuf", struct, messageName, descriptorSet, options(options));
  }

  /** Writes Confluent's wire format; the options name the schema registry and the subject. */
  public static Column to_protobuf(Column struct, Map<String, String> options) {
    return Column.call("to_protobuf", struct, options(options));
  }

  /** The function gets a column that stands for an element. */
  public static Column transform(Column array, UnaryOperator<Column> function) {
    return Column.call("transform", array, lambda(function));
  }

  public static Column filter(Column array, UnaryOperator<Column> condition) {
    return Column.call("filter", array, lambda(condition));
  }

  public static Column exists(Column array, UnaryOperator<Column> condition) {
    return Column.call("exists", array, lambda(condition));
  }

  /** The value in the row that is {@code offset} rows earlier; it needs {@link Column#over}. */
  public static Column lag(Column value, int offset) {
    return Column.call("lag", value, offset);
  }

  public static Column lag(String column, int offset) {
    return lag(col(column), offset);
  }

  /** The same, with a value for when there is no such row. */
  public static Column lag(Column value, int offset, @Nullable Object otherwise) {
    return Column.call("lag", value, offset, otherwise);
  }

  public static Column lag(String column, int offset, @Nullable Object otherwise) {
    return lag(col(column), offset, otherwise);
  }

  /** Counts a key's rows from 1; it needs {@link Column#over}. */
  public static Column row_number() {
    return Column.call("row_number");
  }

  private static Column lambda(UnaryOperator<Column> body) {
    // Unique, so that a nested lambda can still see the parameter of the outer one.
    String parameter = "x_" + LAMBDAS.incrementAndGet();
    return new Column(
        new Expression.Lambda(List.of(parameter), body.apply(col(parameter)).operand(), null));
  }

  private static Column options(Map<String, String> options) {
    return new Column(Expression.Constant.of(options, new MapType(STRING, STRING)));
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

  public static Column mean(Column value) {
    return Column.call("avg", value);
  }

  public static Column mean(String column) {
    return mean(col(column));
  }

  /** The distinct combinations in which no value is NULL. */
  public static Column count_distinct(Column value, Column... more) {
    return distinct(
        "count", Stream.concat(Stream.of(value), Stream.of(more)).toArray(Column[]::new));
  }

  public static Column countDistinct(Column value, Column... more) {
    return count_distinct(value, more);
  }

  public static Column countDistinct(String column, String... more) {
    return distinct("count", Column.named(column, more));
  }

  public static Column sum_distinct(Column value) {
    return distinct("sum", value);
  }

  private static Column distinct(String function, Column... values) {
    return new Column(
        new Expression.Call(
            function, Stream.of(values).map(Column::operand).toList(), true, null, null));
  }

  public static Column approx_count_distinct(Column value) {
    return Column.call("approx_count_distinct", value);
  }

  public static Column approx_count_distinct(String column) {
    return approx_count_distinct(col(column));
  }

  /** Takes the relative standard deviation that is allowed; the default is 0.05. */
  public static Column approx_count_distinct(Column value, double rsd) {
    return Column.call("approx_count_distinct", value, rsd);
  }

  public static Column approx_count_distinct(String column, double rsd) {
    return approx_count_distinct(col(column), rsd);
  }

  public static Column stddev(Column value) {
    return Column.call("stddev", value);
  }

  public static Column stddev(String column) {
    return stddev(col(column));
  }

  public static Column stddev_samp(Column value) {
    return Column.call("stddev_samp", value);
  }

  public static Column stddev_samp(String column) {
    return stddev_samp(col(column));
  }

  public static Column stddev_pop(Column value) {
    return Column.call("stddev_pop", value);
  }

  public static Column stddev_pop(String column) {
    return stddev_pop(col(column));
  }

  public static Column variance(Column value) {
    return Column.call("variance", value);
  }

  public static Column variance(String column) {
    return variance(col(column));
  }

  public static Column var_samp(Column value) {
    return Column.call("var_samp", value);
  }

  public static Column var_samp(String column) {
    return var_samp(col(column));
  }

  public static Column var_pop(Column value) {
    return Column.call("var_pop", value);
  }

  public static Column var_pop(String column) {
    return var_pop(col(column));
  }

  public static Column collect_list(Column value) {
    return Column.call("collect_list", value);
  }

  public static Column collect_list(String column) {
    return collect_list(col(column));
  }

  public static Column collect_set(Column value) {
    return Column.call("collect_set", value);
  }

  public static Column collect_set(String column) {
    return collect_set(col(column));
  }

  public static Column std(Column value) {
    return Column.call("std", value);
  }

  public static Column array_agg(Column value) {
    return Column.call("array_agg", value);
  }

  public static Column count_if(Column value) {
    return Column.call("count_if", value);
  }

  public static Column bool_and(Column value) {
    return Column.call("bool_and", value);
  }

  public static Column every(Column value) {
    return Column.call("every", value);
  }

  public static Column bool_or(Column value) {
    return Column.call("bool_or", value);
  }

  public static Column any(Column value) {
    return Column.call("any", value);
  }

  public static Column some(Column value) {
    return Column.call("some", value);
  }

  public static Column bit_and(Column value) {
    return Column.call("bit_and", value);
  }

  public static Column bit_or(Column value) {
    return Column.call("bit_or", value);
  }

  public static Column bit_xor(Column value) {
    return Column.call("bit_xor", value);
  }

  /** In the order in which rows arrive. */
  public static Column first(Column value) {
    return Column.call("first", value);
  }

  public static Column first(String column) {
    return first(col(column));
  }

  public static Column first(Column value, boolean ignoreNulls) {
    return Column.call("first", value, ignoreNulls);
  }

  public static Column first(String column, boolean ignoreNulls) {
    return first(col(column), ignoreNulls);
  }

  /** In the order in which rows arrive. */
  public static Column last(Column value) {
    return Column.call("last", value);
  }

  public static Column last(String column) {
    return last(col(column));
  }

  public static Column last(Column value, boolean ignoreNulls) {
    return Column.call("last", value, ignoreNulls);
  }

  public static Column last(String column, boolean ignoreNulls) {
    return last(col(column), ignoreNulls);
  }

  public static Column first_value(Column value) {
    return Column.call("first_value", value);
  }

  public static Column first_value(Column value, Column ignoreNulls) {
    return Column.call("first_value", value, ignoreNulls);
  }

  public static Column last_value(Column value) {
    return Column.call("last_value", value);
  }

  public static Column last_value(Column value, Column ignoreNulls) {
    return Column.call("last_value", value, ignoreNulls);
  }

  public static Column any_value(Column value) {
    return Column.call("any_value", value);
  }

  public static Column any_value(Column value, Column ignoreNulls) {
    return Column.call("any_value", value, ignoreNulls);
  }

  public static Column min_by(Column value, Column rank) {
    return Column.call("min_by", value, rank);
  }

  /** An array of the values of the least ranks, the least first. */
  public static Column min_by(Column value, Column rank, int count) {
    return Column.call("min_by", value, rank, count);
  }

  public static Column max_by(Column value, Column rank) {
    return Column.call("max_by", value, rank);
  }

  /** An array of the values of the greatest ranks, the greatest first. */
  public static Column max_by(Column value, Column rank, int count) {
    return Column.call("max_by", value, rank, count);
  }

  public static Column corr(Column left, Column right) {
    return Column.call("corr", left, right);
  }

  public static Column corr(String left, String right) {
    return corr(col(left), col(right));
  }

  public static Column covar_samp(Column left, Column right) {
    return Column.call("covar_samp", left, right);
  }

  public static Column covar_samp(String left, String right) {
    return covar_samp(col(left), col(right));
  }

  public static Column covar_pop(Column left, Column right) {
    return Column.call("covar_pop", left, right);
  }

  public static Column covar_pop(String left, String right) {
    return covar_pop(col(left), col(right));
  }

  /** The percentage, from 0 to 1 or an array of such, and the accuracy are constants. */
  public static Column approx_percentile(Column value, Column percentage, Column accuracy) {
    return Column.call("approx_percentile", value, percentage, accuracy);
  }

  /** The percentage, from 0 to 1 or an array of such, and the accuracy are constants. */
  public static Column percentile_approx(Column value, Column percentage, Column accuracy) {
    return Column.call("percentile_approx", value, percentage, accuracy);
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
