package dev.millrace.internal.formats.avro;

import static dev.millrace.internal.types.AtomicType.BINARY;
import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.VOID;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.formats.FormatCalls;
import dev.millrace.internal.formats.registry.RegistryOptions;
import dev.millrace.internal.function.ConstantOptions;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.json.ParseMode;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.DataType;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.jspecify.annotations.Nullable;

/**
 * One Avro record from and to a value, plain as in Spark or with a schema registry as in
 * Databricks.
 */
public final class AvroFunctions {
  private static final String FROM = "from_avro";
  private static final String TO = "to_avro";

  private AvroFunctions() {}

  @SqlFunction(
      name = FROM,
      summary =
          "Decodes an Avro record by a schema, or by a subject and the address of a schema registry.",
      example = "from_avro(X'084F736C6F', '\"string\"')",
      result = "Oslo")
  public static Expr fromAvro(Expressions sql, Expr data, Expr jsonFormatSchema) {
    return fromAvro(sql, data, jsonFormatSchema, ConstantOptions.NONE);
  }

  @SqlFunction(name = FROM)
  public static Expr fromAvro(
      Expressions sql, Expr data, Expr schemaOrSubject, Expr optionsOrAddress) {
    if (optionsOrAddress.type() == STRING) {
      return fromAvro(sql, data, schemaOrSubject, optionsOrAddress, ConstantOptions.NONE);
    }
    return decoding(
        sql,
        plain(
            FormatCalls.input(sql, FROM, data, BINARY),
            options(sql, FROM, optionsOrAddress),
            FormatCalls.text(sql, FROM, 1, schemaOrSubject)));
  }

  @SqlFunction(name = FROM)
  public static Expr fromAvro(
      Expressions sql, Expr data, Expr subject, Expr schemaRegistryAddress, Expr options) {
    return decoding(
        sql,
        registered(
            sql,
            FROM,
            FormatCalls.input(sql, FROM, data, BINARY),
            subject,
            schemaRegistryAddress,
            options));
  }

  @SqlFunction(
      name = TO,
      summary =
          "Encodes a value as an Avro record, by a schema, or by a subject and the address of a schema registry.",
      example = "hex(to_avro('Oslo', '\"string\"'))",
      result = "084F736C6F")
  public static Expr toAvro(Expressions sql, Expr data) {
    try {
      return toAvro(sql, data, Literal.of(DerivedSchema.of(data).toString(), STRING));
    } catch (AvroRuntimeException invalid) {
      throw new AnalysisException(
          "INVALID_AVRO_SCHEMA",
          "`to_avro` cannot make a schema for %s: %s. Rename the field."
              .formatted(data.type().sql(), invalid.getMessage()));
    }
  }

  @SqlFunction(name = TO)
  public static Expr toAvro(Expressions sql, Expr data, Expr jsonFormatSchema) {
    if (jsonFormatSchema.type() == VOID) {
      return toAvro(sql, data);
    }
    return sql.invoke(
        TO,
        AvroFunctions.class,
        "encode",
        BINARY,
        plain(data, ConstantOptions.NONE, FormatCalls.text(sql, TO, 1, jsonFormatSchema)));
  }

  @SqlFunction(name = TO)
  public static Expr toAvro(Expressions sql, Expr data, Expr subject, Expr schemaRegistryAddress) {
    return toAvro(sql, data, subject, schemaRegistryAddress, ConstantOptions.NONE);
  }

  @SqlFunction(name = TO)
  public static Expr toAvro(
      Expressions sql, Expr data, Expr subject, Expr schemaRegistryAddress, Expr options) {
    return sql.invoke(
        TO,
        AvroFunctions.class,
        "encode",
        BINARY,
        registered(sql, TO, data, subject, schemaRegistryAddress, options));
  }

  @SqlFunction(
      name = "schema_of_avro",
      summary = "The SQL type that a constant Avro schema is read as.",
      example = "schema_of_avro('[\"int\", \"string\"]')",
      result = "STRUCT<member0: INT, member1: STRING>")
  public static Expr schemaOfAvro(Expressions sql, Expr jsonFormatSchema) {
    return schemaOfAvro(sql, jsonFormatSchema, ConstantOptions.NONE);
  }

  @SqlFunction(name = "schema_of_avro")
  public static Expr schemaOfAvro(Expressions sql, Expr jsonFormatSchema, Expr options) {
    String name = "schema_of_avro";
    Options given = ConstantOptions.of(name, options(sql, name, options));
    return Literal.of(
        new SqlTypes(given)
            .of(AvroSchemas.parse(given.owner(), FormatCalls.text(sql, name, 0, jsonFormatSchema)))
            .sql(),
        STRING);
  }

  public static @Nullable Value decode(
      Bytes data,
      Row options,
      Bytes schemaOrAddress,
      @Nullable Value id,
      @Scratch AvroDecoder decoder) {
    return decoder.decode(data);
  }

  public static Bytes encode(
      Value data,
      Row options,
      Bytes schemaOrAddress,
      @Nullable Value id,
      @Scratch AvroEncoder encoder) {
    return encoder.encode(data);
  }

  private static Expr decoding(Expressions sql, List<Expr> arguments) {
    CallSchema call = CallSchema.of(FROM, arguments);
    DataType type = new SqlTypes(call.options()).of(call.reader());
    FormatCalls.failsFast(call.options(), ParseMode.FAILFAST);
    call.options().rejectUnknown();
    return sql.invoke(FROM, AvroFunctions.class, "decode", type, arguments);
  }

  private static Literal options(Expressions sql, String function, Expr options) {
    return options.type() == VOID
        ? ConstantOptions.NONE
        : ConstantOptions.fold(sql, function, options);
  }

  private static List<Expr> plain(Expr data, Literal options, String schema) {
    return List.of(data, options, Literal.of(schema, STRING), Literal.of(null, INT));
  }

  /** Fixes the subject's latest version for the life of the query. */
  private static List<Expr> registered(
      Expressions sql, String function, Expr data, Expr subject, Expr address, Expr options) {
    Literal given = options(sql, function, options);
    String where = FormatCalls.text(sql, function, 2, address);
    int id =
        RegistryOptions.client(where, ConstantOptions.of(function, given))
            .latest(FormatCalls.text(sql, function, 1, subject))
            .id();
    return List.of(data, given, Literal.of(where, STRING), Literal.of(id, INT));
  }
}
