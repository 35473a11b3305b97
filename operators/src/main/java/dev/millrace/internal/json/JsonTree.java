package dev.millrace.internal.json;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A small JSON document, such as a schema, whose values know their place.
 *
 * @param name the member's name, or the element's index; empty for the root
 * @param text the content of a string or the digits of a number; else empty
 * @param offset how many bytes come before the value
 */
record JsonTree(String name, JsonToken token, String text, List<JsonTree> children, int offset) {
  /** Reads the scanner's next value. The caller checks the scanner for an error. */
  static JsonTree read(JsonScanner scanner) {
    return read(scanner, "");
  }

  private static JsonTree read(JsonScanner scanner, String name) {
    JsonToken token = scanner.nextValue();
    int offset = scanner.valueOffset();
    String text = token == JsonToken.STRING || token.isNumber() ? scanner.text().toString() : "";
    List<JsonTree> children = new ArrayList<>();
    while (token == JsonToken.OBJECT && scanner.hasMember()) {
      scanner.nextName();
      children.add(read(scanner, scanner.text().toString()));
    }
    while (token == JsonToken.ARRAY && scanner.hasElement()) {
      children.add(read(scanner, Integer.toString(children.size())));
    }
    return new JsonTree(name, token, text, children, offset);
  }

  @Nullable JsonTree child(String childName) {
    for (JsonTree child : children) {
      if (child.name.equals(childName)) {
        return child;
      }
    }
    return null;
  }

  /** The text of a child; empty if there is none. */
  String text(String childName) {
    JsonTree child = child(childName);
    return child == null ? "" : child.text;
  }
}
