package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Scratch that follows a {@link JsonPath} through a text, and prints what it finds as Spark does.
 */
public final class JsonSelector {
  /** How a selected value is printed. */
  private enum Style {
    /** A string without its quotes. */
    BARE,
    AS_JSON,
    /** An array without its brackets, after {@code [*][*]}. */
    FLATTENED
  }

  private final JsonScanner scanner = new JsonScanner(JsonSyntax.SCHEMALESS);
  private final BytesBuilder out = new BytesBuilder();
  private final BytesBuilder copy = new BytesBuilder();

  /** Spark escapes characters past U+FFFF, except under a wildcard that may drop its brackets. */
  private boolean escapes;

  /** The scanner, at the start of the text. */
  public JsonScanner open(Bytes json) {
    scanner.reset(json);
    return scanner;
  }

  /** Null if the path selects nothing, or if the text's first value is malformed anywhere. */
  public @Nullable Bytes select(Bytes json, JsonPath path) {
    if (!path.isValid()) {
      return null;
    }
    out.clear();
    escapes = true;
    JsonToken token = open(json).nextValue();
    if (token != JsonToken.STRING && !token.isContainer() && runsOn(token, json)) {
      return null;
    }
    return follow(token, path, 0, Style.BARE) && scanner.error() == null ? out.view() : null;
  }

  /** Whether a number or a word has no end, as in {@code 12th} or {@code nullable}. */
  private boolean runsOn(JsonToken token, Bytes json) {
    int end = scanner.verbatim(token).end();
    return end < json.end()
        && (token.isNumber()
            ? !Character.isWhitespace(json.array()[end])
            : Character.isLetterOrDigit(json.array()[end]));
  }

  /** Reads the value that the token began to its end, and says whether anything was selected. */
  private boolean follow(JsonToken token, JsonPath path, int position, Style style) {
    JsonPath.Step step = path.step(position);
    if (step == null) {
      return print(token, path, position, style);
    }
    Bytes name = step.name();
    if (name != null && token == JsonToken.OBJECT) {
      return member(name, path, position + 1, style);
    }
    if (name == null && token == JsonToken.ARRAY) {
      return step.isWildcard()
          ? every(path, position + 1, style)
          : element(step.index(), path, position + 1, style);
    }
    if (token.isContainer()) {
      scanner.skipTo(scanner.depth() - 1);
    }
    return false;
  }

  private boolean print(JsonToken token, JsonPath path, int position, Style style) {
    if (token == JsonToken.ARRAY && style == Style.FLATTENED) {
      return elements(path, position, style) > 0;
    }
    if (token == JsonToken.STRING && style == Style.BARE) {
      out.append(scanner.text());
    } else {
      separate();
      JsonCopier.copy(scanner, token, escapes ? copy.clear() : out);
      if (escapes) {
        JsonStrings.escapeFrom(Character.MIN_SUPPLEMENTARY_CODE_POINT, copy.view(), out);
      }
    }
    return true;
  }

  private boolean member(Bytes name, JsonPath path, int next, Style style) {
    boolean found = false;
    while (scanner.hasMember()) {
      scanner.nextName();
      if (!found && scanner.text().contentEquals(name)) {
        JsonToken token = scanner.nextValue();
        found = token != JsonToken.NULL && follow(token, path, next, style);
      } else {
        scanner.skipValue();
      }
    }
    return found;
  }

  private boolean element(long index, JsonPath path, int next, Style style) {
    boolean found = false;
    for (long i = 0; scanner.hasElement(); i++) {
      if (i == index) {
        found =
            follow(scanner.nextValue(), path, next, path.isWildcard(next) ? Style.AS_JSON : style);
      } else {
        scanner.skipValue();
      }
    }
    return found;
  }

  /** The outermost wildcard drops its brackets around a single match. */
  private boolean every(JsonPath path, int next, Style style) {
    boolean flattens = path.isWildcard(next);
    boolean keepsBrackets = flattens || style == Style.AS_JSON;
    boolean escaped = escapes;
    escapes &= keepsBrackets;
    int before = out.length();
    separate();
    int bracket = out.length();
    out.append('[');
    int matches =
        flattens
            ? elements(path, next + 1, Style.FLATTENED)
            : elements(path, next, style == Style.BARE ? Style.AS_JSON : style);
    escapes = escaped;
    if (keepsBrackets || matches > 1) {
      out.append(']');
    } else if (matches == 1) {
      System.arraycopy(out.array(), bracket + 1, out.array(), bracket, out.length() - bracket - 1);
      out.setLength(out.length() - 1);
    } else {
      out.setLength(before);
    }
    return matches > 0;
  }

  private int elements(JsonPath path, int position, Style style) {
    int matches = 0;
    while (scanner.hasElement()) {
      matches += follow(scanner.nextValue(), path, position, style) ? 1 : 0;
    }
    return matches;
  }

  private void separate() {
    if (out.length() > 0 && out.array()[out.length() - 1] != '[') {
      out.append(',');
    }
  }
}
