package dev.millrace.internal.json;

import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.DataType;

/** Reads the values at one place of a schema. */
final class ValueReader {
  private final ReadContext context;
  private final JsonScanner scanner;
  private final DataType type;
  private final String path;
  private final Conversion conversion;
  private final boolean isString;

  ValueReader(ReadContext context, DataType type, String path) {
    this.context = context;
    this.scanner = context.scanner;
    this.type = type;
    this.path = path;
    isString = type == AtomicType.STRING;
    conversion =
        type.carrier() == Carrier.ROW
            ? ContainerReader.of(context, type, path)
            : new ScalarReader(scanner, context.options).conversionTo(type);
  }

  /** Reads the next value whole; false, with the field left alone, if it does not fit the type. */
  boolean read(RowWriter row, int index) {
    int depth = scanner.depth();
    JsonToken token = scanner.nextValue();
    if (token == JsonToken.STRING && isString) { // The commonest case is spared a virtual call.
      row.setBytes(index, scanner.text());
    } else if (token == JsonToken.NULL) {
      row.setNull(index);
    } else if (!conversion.convert(token, row, index)) {
      context.reportMismatch(this);
      scanner.skipTo(depth);
      return false;
    }
    return true;
  }

  String describeMismatch() {
    return "the value at `%s` does not fit the type %s".formatted(path, type.sql());
  }
}
