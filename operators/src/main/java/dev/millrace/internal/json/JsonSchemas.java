package dev.millrace.internal.json;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Reads a type from DDL, from JSON Schema, or from the JSON that Spark's {@code DataType.json}
 * writes.
 */
public final class JsonSchemas {
  private final SchemaDocument document;
  private final Function<String, DataType> ddlParser;

  private JsonSchemas(SchemaDocument document, Function<String, DataType> ddlParser) {
    this.document = document;
    this.ddlParser = ddlParser;
  }

  /** Text that does not start with a brace goes to the DDL parser. */
  public static DataType parse(String schema, Function<String, DataType> ddlParser) {
    String text = schema.startsWith("\uFEFF") ? schema.substring(1) : schema;
    if (!text.stripLeading().startsWith("{")) {
      return ddlParser.apply(text);
    }
    SchemaDocument document = new SchemaDocument(text);
    JsonTree root = document.root();
    boolean isSparks =
        List.of("struct", "map").contains(root.text("type")) || root.child("elementType") != null;
    return isSparks
        ? new JsonSchemas(document, ddlParser).type(root, 0)
        : new StandardSchemaReader(document).read();
  }

  private DataType type(JsonTree tree, int depth) {
    document.count(tree, depth);
    if (tree.token() == JsonToken.STRING) {
      return named(tree);
    }
    JsonTree kind = document.required(tree, "type", JsonToken.STRING);
    return switch (kind.text()) {
      case "array" -> new ArrayType(member(tree, "elementType", depth));
      case "map" -> new MapType(member(tree, "keyType", depth), member(tree, "valueType", depth));
      case "struct" -> struct(document.required(tree, "fields", JsonToken.ARRAY), depth);
      default -> throw document.invalid(kind, "`type` must be struct, array or map");
    };
  }

  private DataType named(JsonTree name) {
    try {
      return ddlParser.apply(name.text());
    } catch (AnalysisException e) {
      throw document.invalid(name, e.getDetail());
    }
  }

  private StructType struct(JsonTree fields, int depth) {
    List<StructType.Field> read = new ArrayList<>();
    for (JsonTree field : fields.children()) {
      read.add(
          new StructType.Field(
              document.required(field, "name", JsonToken.STRING).text(),
              member(field, "type", depth)));
    }
    return new StructType(read);
  }

  private DataType member(JsonTree tree, String name, int depth) {
    return type(document.required(tree, name), depth + 1);
  }
}
