package dev.millrace.internal.sql;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.Place;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Query;
import dev.millrace.internal.json.JsonSchemas;
import dev.millrace.internal.sql.grammar.SparkSqlParser;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;

/** Parses Spark SQL. Every mistake is an {@link AnalysisException} with its place in the text. */
public final class SqlParser {
  private SqlParser() {}

  public static Query query(String sql) {
    SqlText text = new SqlText(sql);
    return new QueryReader(text).query(text.parse(SparkSqlParser::wholeQuery).query());
  }

  public static Expression expression(String sql) {
    SqlText text = new SqlText(sql);
    return new ExpressionReader(text)
        .visit(text.parse(SparkSqlParser::wholeExpression).expression());
  }

  /** An expression that may have an alias. */
  public static Expression selectItem(String sql) {
    SqlText text = new SqlText(sql);
    return new ExpressionReader(text)
        .visit(text.parse(SparkSqlParser::wholeSelectItem).selectItem());
  }

  /**
   * A type such as {@code ARRAY<INT>}, the struct of a list such as {@code a INT, b STRING}, or a
   * schema in JSON.
   */
  public static DataType dataType(String text) {
    return JsonSchemas.parse(text, SqlParser::ddlType);
  }

  private static DataType ddlType(String ddl) {
    SqlText text = new SqlText(ddl);
    return new TypeReader(text).visit(text.parse(SparkSqlParser::wholeType).getChild(0));
  }

  /** Columns, as {@code a INT, b STRING}, as {@code STRUCT<a: INT, b: STRING>} or in JSON. */
  public static StructType schema(String ddl) {
    if (dataType(ddl) instanceof StructType columns) {
      return columns;
    }
    throw new AnalysisException(
            "INVALID_SCHEMA.NON_STRUCT_TYPE",
            "A schema lists names and types, such as `id BIGINT, name STRING`, or is the JSON Schema of an object with `properties`.")
        .at(new Place.InText(ddl, 0, ddl.length()));
  }
}
