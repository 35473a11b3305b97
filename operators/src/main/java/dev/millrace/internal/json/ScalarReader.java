package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.decimal.Decimals;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.text.Ascii;
import dev.millrace.internal.text.Base64Codec;
import dev.millrace.internal.text.NumberParser;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import org.jspecify.annotations.Nullable;

/** Spark's rules for which JSON values fit a type that is neither a container nor a time. */
final class ScalarReader {
  private static final int MAX_UNSIGNED_BYTE = 255;

  private final JsonScanner scanner;
  private final JsonOptions options;
  private final NumberParser numbers = new NumberParser();
  private final Decimal parsed = new Decimal();
  private final Decimal rounded = new Decimal();
  private final BytesBuilder scratch = new BytesBuilder();

  ScalarReader(JsonScanner scanner, JsonOptions options) {
    this.scanner = scanner;
    this.options = options;
  }

  Conversion conversionTo(DataType type) {
    if (type instanceof DecimalType decimal) {
      return (token, row, index) -> readDecimal(token, row, index, decimal);
    }
    if (type instanceof IntervalType interval) {
      return TimeReader.interval(scanner, interval);
    }
    return switch ((AtomicType) type) {
      case VOID -> (token, row, index) -> false;
      case BOOLEAN -> ScalarReader::readBoolean;
      case TINYINT -> this::readTinyint;
      case SMALLINT -> integral(Short.MIN_VALUE, Short.MAX_VALUE);
      case INT -> integral(Integer.MIN_VALUE, Integer.MAX_VALUE);
      case BIGINT -> integral(Long.MIN_VALUE, Long.MAX_VALUE);
      case FLOAT -> this::readFloat;
      case DOUBLE -> this::readDouble;
      case STRING -> this::readAsText;
      case BINARY -> this::readBinary;
      case DATE -> TimeReader.date(scanner, options.times());
      case TIMESTAMP -> TimeReader.timestamp(scanner, options.times());
      case TIMESTAMP_NTZ -> TimeReader.timestampNtz(scanner, options.times());
    };
  }

  private static boolean readBoolean(JsonToken token, RowWriter row, int index) {
    if (token != JsonToken.TRUE && token != JsonToken.FALSE) {
      return false;
    }
    row.setBoolean(index, token == JsonToken.TRUE);
    return true;
  }

  private Conversion integral(long min, long max) {
    return (token, row, index) -> {
      if (!isInteger(token, min, max)) {
        return false;
      }
      row.setLong(index, scanner.longValue());
      return true;
    };
  }

  /** Spark takes 128 to 255 as unsigned bytes. */
  private boolean readTinyint(JsonToken token, RowWriter row, int index) {
    if (!isInteger(token, Byte.MIN_VALUE, MAX_UNSIGNED_BYTE)) {
      return false;
    }
    row.setInt(index, (byte) scanner.longValue());
    return true;
  }

  private boolean isInteger(JsonToken token, long min, long max) {
    return token == JsonToken.INTEGER
        && scanner.fitsLong()
        && scanner.longValue() >= min
        && scanner.longValue() <= max;
  }

  private boolean readDouble(JsonToken token, RowWriter row, int index) {
    if (!token.isNumber() && !isNonFinite(token)) {
      return false;
    }
    row.setDouble(index, scanner.doubleValue(token));
    return true;
  }

  private boolean readFloat(JsonToken token, RowWriter row, int index) {
    if (token == JsonToken.INTEGER && scanner.fitsLong()) {
      row.setFloat(index, (float) scanner.longValue());
    } else if (token.isNumber()) {
      Bytes text = scanner.text();
      numbers.parseFloat(text.array(), text.offset(), text.end());
      row.setFloat(index, numbers.floatValue());
    } else if (isNonFinite(token)) {
      row.setFloat(index, (float) scanner.doubleValue(token));
    } else {
      return false;
    }
    return true;
  }

  private boolean isNonFinite(JsonToken token) {
    return token == JsonToken.NON_FINITE
        || (token == JsonToken.STRING
            && options.syntax().nonNumericNumbers()
            && NonFinite.isSpelling(scanner.text()));
  }

  private boolean readDecimal(JsonToken token, RowWriter row, int index, DecimalType type) {
    if (!token.isNumber() && token != JsonToken.STRING) {
      return false;
    }
    Bytes text = token == JsonToken.STRING ? withoutGrouping(scanner.text()) : scanner.text();
    if (text == null
        || !numbers.parseDecimal(text.array(), text.offset(), text.end(), parsed)
        || !Decimals.toType(parsed, type.precision(), type.scale(), rounded)) {
      return false;
    }
    row.setDecimal(index, rounded);
    return true;
  }

  /** A decimal in quotes may have commas, but no blanks. */
  private @Nullable Bytes withoutGrouping(Bytes text) {
    scratch.clear();
    for (int i = 0; i < text.length(); i++) {
      if (Ascii.isBlank(text.byteAt(i))) {
        return null;
      }
      if (text.byteAt(i) != ',') {
        scratch.append(text.byteAt(i));
      }
    }
    return scratch.view();
  }

  /** Any value that is not a string fits a STRING, as its JSON. */
  private boolean readAsText(JsonToken token, RowWriter row, int index) {
    int from = row.data().length();
    if (options.file()) {
      row.data().append(scanner.verbatim(token));
    } else {
      JsonCopier.copy(scanner, token, scratch.clear());
      JsonStrings.escapeFrom(Character.MIN_SUPPLEMENTARY_CODE_POINT, scratch.view(), row.data());
    }
    row.setAppended(index, from);
    return true;
  }

  private boolean readBinary(JsonToken token, RowWriter row, int index) {
    if (token != JsonToken.STRING || !Base64Codec.decodePadded(scanner.text(), scratch.clear())) {
      return false;
    }
    row.setBytes(index, scratch.view());
    return true;
  }
}
