package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import java.util.Arrays;

/** A name that an object may hold, and the name that followed it the last time. */
final class MemberName {
  /** The field of a name that nobody wants. */
  static final int UNWANTED = -1;

  final Bytes text;
  final int field;
  MemberName successor = this;

  private final byte[] spelling;
  private final long head;
  private final long headMask;

  MemberName(Bytes name, int field) {
    this.text = Bytes.of(name.toArray());
    this.field = field;
    spelling = spell(name);
    head = LittleEndian.getLong(Arrays.copyOf(spelling, Long.BYTES), 0);
    headMask = -1L >>> (Byte.SIZE * Math.max(0, Long.BYTES - spelling.length));
  }

  /** The name as it is usually written: in double quotes, with its colon. */
  static byte[] spell(Bytes name) {
    BytesBuilder spelling = new BytesBuilder();
    JsonStrings.quote(name, spelling);
    return spelling.append(':').view().toArray();
  }

  int spelledLength() {
    return spelling.length;
  }

  /** Compares eight bytes at a time, so it may miss a short name at the very end of the array. */
  boolean isAt(byte[] bytes, int at, int end) {
    int length = spelling.length;
    if (length > end - at
        || at > bytes.length - Long.BYTES
        || (LittleEndian.getLong(bytes, at) & headMask) != head) {
      return false;
    }
    for (int i = length - Long.BYTES; i > 0; i -= Long.BYTES) {
      if (LittleEndian.getLong(bytes, at + i) != LittleEndian.getLong(spelling, i)) {
        return false;
      }
    }
    return true;
  }
}
