package dev.millrace.internal.library;

import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.STRING;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.collection.CollectionTypes;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Prepared;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.json.JsonPath;
import dev.millrace.internal.json.JsonScanner;
import dev.millrace.internal.json.JsonSelector;
import dev.millrace.internal.json.JsonToken;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.ArrayType;
import org.jspecify.annotations.Nullable;

/** Functions that read a part of a JSON text without a schema. Malformed text gives NULL. */
public final class JsonLookups {
  private JsonLookups() {}

  @SqlFunction(
      name = "get_json_object",
      summary =
          "What a path of $, .name, ['name'], [index] and [*] selects: a string as it is, anything else as JSON.",
      example = "get_json_object('{\"a\":[{\"b\":7}]}', '$.a[0].b')",
      result = "7")
  public static Expr select(Expressions sql, Expr json, Expr path) {
    return sql.invoke(
        "get_json_object",
        JsonLookups.class,
        "select",
        STRING,
        CollectionTypes.exactly("get_json_object", 0, json, STRING),
        CollectionTypes.exactly("get_json_object", 1, path, STRING));
  }

  public static @Nullable Bytes select(
      Bytes json, @Prepared JsonPath path, @Scratch JsonSelector selector) {
    return selector.select(json, path);
  }

  @SqlFunction(
      name = "json_array_length",
      summary = "The number of elements of a JSON array; NULL for other text.",
      example = "json_array_length('[1, [2, 3]]')",
      result = "2")
  public static Expr arrayLength(Expressions sql, Expr json) {
    return sql.invoke(
        "json_array_length",
        JsonLookups.class,
        "arrayLength",
        INT,
        CollectionTypes.exactly("json_array_length", 0, json, STRING));
  }

  public static @Nullable Value arrayLength(
      Bytes json, @Scratch JsonSelector selector, @Scratch Value out) {
    JsonScanner scanner = selector.open(json);
    if (scanner.nextValue() != JsonToken.ARRAY) {
      return null;
    }
    int length = 0;
    while (scanner.hasElement()) {
      scanner.skipValue();
      length++;
    }
    return scanner.error() == null ? out.setInt(length) : null;
  }

  @SqlFunction(
      name = "json_object_keys",
      summary = "The names of a JSON object's members; NULL for other text.",
      example = "json_object_keys('{\"b\":1,\"a\":{\"c\":2}}')",
      result = "[b, a]")
  public static Expr objectKeys(Expressions sql, Expr json) {
    return sql.invoke(
        "json_object_keys",
        JsonLookups.class,
        "objectKeys",
        new ArrayType(STRING),
        CollectionTypes.exactly("json_object_keys", 0, json, STRING));
  }

  public static @Nullable Row objectKeys(
      Bytes json, @Scratch JsonSelector selector, @Scratch RowWriter out) {
    JsonScanner scanner = selector.open(json);
    if (scanner.nextValue() != JsonToken.OBJECT) {
      return null;
    }
    out.start(0);
    while (scanner.hasMember()) {
      scanner.nextName();
      out.setBytes(out.add(), scanner.text());
      scanner.skipValue();
    }
    return scanner.error() == null ? out.finish() : null;
  }
}
