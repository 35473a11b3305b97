package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import org.jspecify.annotations.Nullable;

/** What generated code calls for json_tuple, and its scratch. */
public final class JsonTuple {

  private final JsonScanner scanner = new JsonScanner(JsonSyntax.SCHEMALESS);
  private final BytesBuilder unescaped = new BytesBuilder();
  private final RowWriter fields = new RowWriter();
  private final BytesBuilder member = new BytesBuilder();
  private final BytesBuilder copied = new BytesBuilder();
  private final Bytes name = new Bytes();
  private final FunctionContext context;

  public JsonTuple(CallSite site) {
    context = site.context();
  }

  /** The named members of an object, as text; NULL for anything but a well-formed object. */
  public static @Nullable Row extract(Bytes json, Row names, @Scratch JsonTuple tuple) {
    return tuple.read(json, names);
  }

  private @Nullable Row read(Bytes json, Row names) {
    scanner.reset(json);
    if (scanner.atEnd()) {
      return null;
    }
    if (scanner.nextValue() == JsonToken.OBJECT) {
      fields.start(names.size());
      while (scanner.hasMember()) {
        scanner.nextName();
        readMember(names);
      }
      if (scanner.error() == null) {
        return fields.finish();
      }
    }
    context.countMalformed();
    return null;
  }

  private void readMember(Row names) {
    int first = indexOf(scanner.text(), names, 0);
    if (first < 0) {
      scanner.skipValue();
      return;
    }
    member.clear().append(scanner.text());
    JsonToken token = scanner.nextValue();
    if (token == JsonToken.NULL) {
      return;
    }
    if (token == JsonToken.STRING) {
      copied.clear().append(scanner.text());
    } else {
      JsonCopier.copy(scanner, token, unescaped.clear());
      JsonStrings.escapeFrom(
          Character.MIN_SUPPLEMENTARY_CODE_POINT, unescaped.view(), copied.clear());
    }
    for (int at = first; at >= 0; at = indexOf(member.view(), names, at + 1)) {
      fields.setBytes(at, copied.view());
    }
  }

  private int indexOf(Bytes wanted, Row names, int from) {
    for (int at = from; at < names.size(); at++) {
      if (!names.isNull(at) && names.getBytes(at, name).contentEquals(wanted)) {
        return at;
      }
    }
    return -1;
  }
}
