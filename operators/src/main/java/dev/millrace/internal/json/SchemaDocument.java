package dev.millrace.internal.json;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.Place;
import dev.millrace.internal.bytes.Bytes;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A schema that is written in JSON, and the errors that point into it. */
final class SchemaDocument {
  /** As deep as types nest in DDL. */
  private static final int MAX_NESTING = 100;

  /** References can make a short schema stand for a huge type, so each use counts. */
  private static final int MAX_TYPES = 100_000;

  private final String text;
  private final Bytes json;
  private final JsonTree root;
  private int typeCount;

  SchemaDocument(String text) {
    this.text = text;
    json = Bytes.utf8(text);
    JsonScanner scanner = new JsonScanner(JsonSyntax.DEFAULT);
    scanner.reset(json);
    root = JsonTree.read(scanner);
    if (scanner.error() != null) {
      throw error(
          scanner.errorOffset(),
          "The schema starts with a brace but is not valid JSON: " + scanner.error() + ".");
    }
    if (!scanner.atEnd()) {
      scanner.nextValue();
      throw error(
          scanner.valueOffset(), "There is more text after the schema's closing brace. Remove it.");
    }
  }

  JsonTree root() {
    return root;
  }

  /** Counts one more type, which is nested this deep, against the limits. */
  void count(JsonTree type, int depth) {
    if (depth > MAX_NESTING) {
      throw invalid(type, "types may nest at most %d deep".formatted(MAX_NESTING));
    }
    if (++typeCount > MAX_TYPES) {
      throw invalid(
          type, "a schema may hold at most 100,000 types, with its references written out");
    }
  }

  /** The member, which must be of this kind if it is there. */
  @Nullable JsonTree optional(JsonTree parent, String name, JsonToken kind) {
    JsonTree member = parent.child(name);
    if (member != null && member.token() != kind) {
      throw invalid(
          member, "`%s` must be a JSON %s".formatted(name, kind.name().toLowerCase(Locale.ROOT)));
    }
    return member;
  }

  JsonTree required(JsonTree parent, String name, JsonToken kind) {
    optional(parent, name, kind);
    return required(parent, name);
  }

  JsonTree required(JsonTree parent, String name) {
    JsonTree member = parent.child(name);
    if (member == null) {
      throw invalid(parent, "`%s` is missing".formatted(name));
    }
    return member;
  }

  AnalysisException invalid(JsonTree place, String cause) {
    return error(
        place.offset(),
        "The schema is not valid at %s: %s%s"
            .formatted(
                pointerTo(place), cause, cause.endsWith(".") || cause.endsWith("?") ? "" : "."));
  }

  /** The JSON Pointer of a value, found by going down to its offset. */
  private String pointerTo(JsonTree place) {
    StringBuilder pointer = new StringBuilder("#");
    JsonTree tree = root;
    while (tree.offset() != place.offset()) {
      tree =
          tree.children().stream()
              .filter(child -> child.offset() <= place.offset())
              .reduce((earlier, later) -> later)
              .orElseThrow();
      pointer.append('/').append(tree.name().replace("~", "~0").replace("/", "~1"));
    }
    return pointer.toString();
  }

  private AnalysisException error(int offset, String detail) {
    int start = new Bytes().slice(json, 0, offset).toString().length();
    return new AnalysisException("INVALID_SCHEMA.PARSE_ERROR", detail)
        .at(new Place.InText(text, Math.min(start, text.length()), start < text.length() ? 1 : 0));
  }
}
