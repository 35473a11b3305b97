package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;

/** Rewrites a JSON value as Jackson would: with no white space and with canonical numbers. */
public final class JsonCopier {
  private JsonCopier() {}

  /** Appends the value that the token began, reading to its end. */
  public static void copy(JsonScanner scanner, JsonToken first, BytesBuilder out) {
    int outerDepth = first.isContainer() ? scanner.depth() - 1 : scanner.depth();
    JsonToken last = append(scanner, first, out);
    while (scanner.depth() > outerDepth && scanner.error() == null) {
      boolean inObject = scanner.inObject();
      if (!(inObject ? scanner.hasMember() : scanner.hasElement())) {
        out.append(inObject ? '}' : ']');
        last = JsonToken.NULL;
        continue;
      }
      if (!last.isContainer()) {
        out.append(',');
      }
      if (inObject) {
        scanner.nextName();
        JsonStrings.quote(scanner.text(), out);
        out.append(':');
      }
      last = append(scanner, scanner.nextValue(), out);
    }
  }

  private static JsonToken append(JsonScanner scanner, JsonToken token, BytesBuilder out) {
    switch (token) {
      case OBJECT -> out.append('{');
      case ARRAY -> out.append('[');
      case STRING -> JsonStrings.quote(scanner.text(), out);
      case INTEGER -> appendInteger(scanner.text(), out);
      case FRACTION, NON_FINITE -> ScalarWriter.appendDouble(scanner.doubleValue(token), out);
      case TRUE -> out.appendAscii("true");
      case FALSE -> out.appendAscii("false");
      case NULL, ERROR -> out.appendAscii("null");
    }
    return token;
  }

  private static void appendInteger(Bytes text, BytesBuilder out) {
    boolean negative = text.byteAt(0) == '-';
    int first = negative ? 1 : 0;
    while (text.byteAt(first) == '0' && first + 1 < text.length()) {
      first++;
    }
    if (negative && text.byteAt(first) != '0') {
      out.append('-');
    }
    out.append(text.array(), text.offset() + first, text.length() - first);
  }
}
