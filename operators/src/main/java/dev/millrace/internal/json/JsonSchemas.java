package dev.millrace.internal.json;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads a type in the JSON form that Spark's {@code DataType.json} writes. */
public final class JsonSchemas {
  private final JsonScanner scanner = new JsonScanner(JsonSyntax.DEFAULT);
  private final Function<String, DataType> namedTypes;

  private JsonSchemas(Function<String, DataType> namedTypes) {
    this.namedTypes = namedTypes;
  }

  /**
   * The function resolves the names of simple types, such as {@code long} and {@code decimal(5,2)}.
   */
  public static DataType parse(String json, Function<String, DataType> namedTypes) {
    JsonSchemas reader = new JsonSchemas(namedTypes);
    reader.scanner.reset(Bytes.utf8(json));
    Object tree = reader.readTree();
    if (reader.scanner.error() != null) {
      throw invalid(reader.scanner.error());
    }
    return reader.type(tree);
  }

  /** Maps, lists and strings; other values are left as their tokens. */
  private Object readTree() {
    JsonToken token = scanner.nextValue();
    if (token == JsonToken.OBJECT) {
      Map<String, Object> members = new HashMap<>();
      while (scanner.hasMember()) {
        scanner.nextName();
        members.put(scanner.text().toString(), readTree());
      }
      return members;
    }
    if (token == JsonToken.ARRAY) {
      List<Object> elements = new ArrayList<>();
      while (scanner.hasElement()) {
        elements.add(readTree());
      }
      return elements;
    }
    return token == JsonToken.STRING ? scanner.text().toString() : token;
  }

  private DataType type(Object tree) {
    if (tree instanceof String name) {
      return namedTypes.apply(name);
    }
    return switch (member(tree, "type", String.class)) {
      case "array" -> new ArrayType(typeAt(tree, "elementType"));
      case "map" -> new MapType(typeAt(tree, "keyType"), typeAt(tree, "valueType"));
      case "struct" -> struct(member(tree, "fields", List.class));
      default -> throw invalid("`type` must be struct, array or map");
    };
  }

  private StructType struct(List<?> fields) {
    return new StructType(
        fields.stream()
            .map(
                field ->
                    new StructType.Field(
                        member(field, "name", String.class), typeAt(field, "type")))
            .toList());
  }

  private DataType typeAt(Object tree, String name) {
    return type(member(tree, name, Object.class));
  }

  private static <T> T member(Object tree, String name, Class<T> kind) {
    Object member = tree instanceof Map<?, ?> members ? members.get(name) : null;
    if (member == null || !kind.isInstance(member)) {
      throw invalid("`" + name + "` is missing or of the wrong kind");
    }
    return kind.cast(member);
  }

  private static AnalysisException invalid(String cause) {
    return new AnalysisException(
        "INVALID_SCHEMA.PARSE_ERROR",
        "The schema in JSON form is not valid: %s. It can also be written as 'id INT, name STRING'."
            .formatted(cause));
  }
}
