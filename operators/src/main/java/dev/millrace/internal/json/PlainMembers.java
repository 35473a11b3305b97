package dev.millrace.internal.json;

import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.text.DigitWords;
import dev.millrace.internal.text.NearestDouble;
import dev.millrace.internal.text.PowersOfTen;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;

/**
 * Reads a struct's members in one tight loop for as long as they are as programs usually write
 * them: in the order seen last, with a string without escapes or a short number without an
 * exponent. It stops before any other member, right or wrong, and leaves that to the {@link
 * JsonScanner}.
 */
final class PlainMembers {
  private static final int NOT_PLAIN = -1;

  private final JsonScanner scanner;
  private final DataType[] types;
  private final RowWriter row;

  PlainMembers(JsonScanner scanner, StructType type, RowWriter row) {
    this.scanner = scanner;
    this.types = type.memberTypes().toArray(DataType[]::new);
    this.row = row;
  }

  /** Reads on after the member {@code previous}, and returns the last one that it has read. */
  MemberName readAfter(MemberName previous) {
    byte[] bytes = scanner.array();
    int end = scanner.end();
    int at = scanner.position();
    // No name or value runs past such a last byte, so nothing below has to look out for the end.
    if (at == end || (bytes[end - 1] != '}' && bytes[end - 1] != '\n')) {
      return previous;
    }
    MemberName last = previous;
    boolean first = scanner.justOpened();
    while (first || bytes[at] == ',') {
      MemberName name = last.successor;
      int nameAt = pastSpace(bytes, first ? at : at + 1);
      if (!name.isAt(bytes, nameAt, end)) {
        break;
      }
      int valueAt = pastSpace(bytes, nameAt + name.spelledLength());
      int valueEnd =
          bytes[valueAt] == '"'
              ? string(bytes, valueAt + 1, end, name.field)
              : number(bytes, valueAt, end, name.field);
      if (valueEnd == NOT_PLAIN) {
        break;
      }
      at = valueEnd;
      last = name;
      first = false;
    }
    if (!first) {
      scanner.continueAfterValue(at);
    }
    return last;
  }

  private static int pastSpace(byte[] bytes, int at) {
    return bytes[at] == ' ' ? at + 1 : at;
  }

  private int string(byte[] bytes, int from, int end, int field) {
    int stop = JsonStrings.endOfPlainRun(bytes, from, end);
    if (stop == end || bytes[stop] != '"') {
      return NOT_PLAIN;
    }
    if (field != MemberName.UNWANTED) {
      if (types[field] != AtomicType.STRING) {
        return NOT_PLAIN;
      }
      row.setBytes(field, bytes, from, stop - from);
    }
    return stop + 1;
  }

  private int number(byte[] bytes, int from, int end, int field) {
    boolean negative = bytes[from] == '-';
    int start = negative ? from + 1 : from;
    int point = DigitWords.endOfDigits(bytes, start, end);
    int stop = bytes[point] == '.' ? DigitWords.endOfDigits(bytes, point + 1, end) : point;
    if (point == start
        || (bytes[start] == '0' && point > start + 1)
        || stop == point + 1
        || stop - start > PowersOfTen.MAX_LONG
        || (bytes[stop] | 0x20) == 'e') {
      return NOT_PLAIN;
    }
    if (field == MemberName.UNWANTED) {
      return stop;
    }
    DataType type = types[field];
    long digits = DigitWords.parse(0, bytes, start, point);
    if (stop > point) {
      double magnitude =
          NearestDouble.of(DigitWords.parse(digits, bytes, point + 1, stop), point + 1 - stop);
      if (type != AtomicType.DOUBLE || Double.isNaN(magnitude)) {
        return NOT_PLAIN;
      }
      row.setDouble(field, negative ? -magnitude : magnitude);
      return stop;
    }
    long integer = negative ? -digits : digits;
    if (type == AtomicType.BIGINT || (type == AtomicType.INT && integer == (int) integer)) {
      row.setLong(field, integer);
    } else if (type == AtomicType.DOUBLE) {
      row.setDouble(field, (double) integer);
    } else {
      return NOT_PLAIN;
    }
    return stop;
  }
}
