package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;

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
    } else if (!convert(token, row, index)) {
      context.reportMismatch(this);
      scanner.skipTo(depth);
      return false;
    }
    return true;
  }

  private boolean convert(JsonToken token, RowWriter row, int index) {
    JsonRowReader.OtherSpellings other = context.otherSpellings;
    // Spark would drop the comma of the decimal "12,5".
    boolean quotedDecimal =
        other != null
            && token == JsonToken.STRING
            && type instanceof DecimalType
            && hasComma(scanner.text());
    return (!quotedDecimal && conversion.convert(token, row, index))
        || (other != null
            && (token == JsonToken.STRING || token.isNumber())
            && type.carrier() != Carrier.ROW
            && other.read(type, scanner.text().toString(), row, index));
  }

  private static boolean hasComma(Bytes text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.byteAt(i) == ',') {
        return true;
      }
    }
    return false;
  }

  String describeMismatch() {
    return "the value at `%s` does not fit the type %s".formatted(path, type.sql());
  }
}
