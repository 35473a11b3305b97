package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.text.NumberPrinter;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import java.util.Arrays;

/** Writes one field of a struct, after its prefix: a comma, its name and a colon. */
final class MemberWriter {
  /** A prefix up to this length is written as two words. */
  private static final int SHORT_PREFIX = 2 * Long.BYTES;

  private final byte[] prefix;
  private final long firstWord;
  private final long secondWord;
  private final DataType type;
  private final ValueWriter value;
  private final Bytes text = new Bytes();

  MemberWriter(Bytes prefix, DataType type, ValueWriter value) {
    this.prefix = prefix.toArray();
    byte[] padded = Arrays.copyOf(this.prefix, SHORT_PREFIX);
    this.firstWord = LittleEndian.getLong(padded, 0);
    this.secondWord = LittleEndian.getLong(padded, Long.BYTES);
    this.type = type;
    this.value = value;
  }

  void write(Row row, int index, BytesBuilder out) {
    writePrefix(out);
    if (type == AtomicType.STRING) { // The commonest types are spared a virtual call.
      JsonStrings.quote(row.getBytes(index, text), out);
    } else if (type == AtomicType.BIGINT) {
      NumberPrinter.appendLong(out, row.getLong(index));
    } else {
      value.write(row, index, out);
    }
  }

  void writeNull(BytesBuilder out) {
    writePrefix(out);
    out.appendAscii("null");
  }

  private void writePrefix(BytesBuilder out) {
    if (prefix.length > SHORT_PREFIX) {
      out.append(prefix);
      return;
    }
    int at = out.length();
    byte[] array = out.reserve(SHORT_PREFIX);
    LittleEndian.putLong(array, at, firstWord);
    LittleEndian.putLong(array, at + Long.BYTES, secondWord);
    out.setLength(at + prefix.length);
  }
}
