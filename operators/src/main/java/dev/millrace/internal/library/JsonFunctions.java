package dev.millrace.internal.library;

import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.ConstantOptions;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.json.JsonCalls;
import dev.millrace.internal.json.JsonInference;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.DataType;

/** Whole values from and to JSON. */
public final class JsonFunctions {

  private JsonFunctions() {}

  @SqlFunction(
      name = "from_json",
      summary = "Parses JSON into a struct, an array or a map of the given schema.",
      example = "from_json('{\"id\":7,\"x\":0}', 'id INT, who STRING')",
      result = "{7, null}")
  public static Expr fromJson(Expressions sql, Expr json, Expr schema) {
    return fromJson(sql, json, schema, ConstantOptions.NONE);
  }

  @SqlFunction(name = "from_json")
  public static Expr fromJson(Expressions sql, Expr json, Expr schema, Expr options) {
    if (json.type() != AtomicType.STRING && json.type() != AtomicType.VOID) {
      throw TypeErrors.unexpectedInput("from_json", 0, "STRING", json);
    }
    if (!(sql.fold(schema).map(Literal::value).orElse(null) instanceof String text)) {
      throw new AnalysisException(
          "INVALID_SCHEMA.NON_STRING_LITERAL",
          "The schema of `from_json` must be a constant string, such as 'id INT, name STRING'.");
    }
    DataType type = sql.parseType(text);
    return sql.invoke(
        "from_json",
        JsonCalls.class,
        "parse",
        container("from_json", type),
        sql.cast(json, AtomicType.STRING),
        ConstantOptions.fold(sql, "from_json", options));
  }

  @SqlFunction(
      name = "to_json",
      summary = "A struct, an array or a map as JSON.",
      example = "to_json(named_struct('id', 7, 'note', NULL))",
      result = "{\"id\":7}")
  public static Expr toJson(Expressions sql, Expr value) {
    return toJson(sql, value, ConstantOptions.NONE);
  }

  @SqlFunction(name = "to_json")
  public static Expr toJson(Expressions sql, Expr value, Expr options) {
    if (value.type() == AtomicType.VOID) {
      return Literal.of(null, AtomicType.STRING);
    }
    container("to_json", value.type());
    return sql.invoke(
        "to_json",
        JsonCalls.class,
        "print",
        AtomicType.STRING,
        value,
        ConstantOptions.fold(sql, "to_json", options));
  }

  @SqlFunction(
      name = "schema_of_json",
      summary = "The type, in DDL, that fits a constant sample of JSON.",
      example = "schema_of_json('{\"b\":[1.5],\"a\":1}')",
      result = "STRUCT<a: BIGINT, b: ARRAY<DOUBLE>>")
  public static Expr schemaOfJson(Expressions sql, @Sql(constant = true) Expr json) {
    return schemaOfJson(sql, json, ConstantOptions.NONE);
  }

  @SqlFunction(name = "schema_of_json")
  public static Expr schemaOfJson(Expressions sql, @Sql(constant = true) Expr json, Expr options) {
    if (!(((Literal) json).value() instanceof String sample)) {
      throw ((Literal) json).isNull()
          ? new AnalysisException(
              "DATATYPE_MISMATCH.UNEXPECTED_NULL",
              "`schema_of_json` needs a sample of JSON, not NULL.")
          : TypeErrors.unexpectedInput("schema_of_json", 0, "STRING", json);
    }
    Options chosen =
        ConstantOptions.of("schema_of_json", ConstantOptions.fold(sql, "schema_of_json", options));
    JsonInference inference =
        new JsonInference(
            chosen,
            sql.zone(),
            text ->
                !sql.fold(sql.tryCast(Literal.of(text, STRING), TIMESTAMP)).orElseThrow().isNull());
    chosen.rejectUnknown();
    return Literal.of(inference.describe(sample), STRING);
  }

  private static DataType container(String function, DataType type) {
    if (type.carrier() != Carrier.ROW) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.INVALID_JSON_SCHEMA",
          "`%s` works with a struct, an array or a map, not with %s."
              .formatted(function, type.sql()));
    }
    return type;
  }
}
