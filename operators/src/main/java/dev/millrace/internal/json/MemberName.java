package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;

/** A name that an object may hold, and the name that followed it the last time. */
final class MemberName {
  /** The field of a name that nobody wants. */
  static final int UNWANTED = -1;

  final Bytes text;
  final int field;
  MemberName successor = this;

  private final byte[] spelling;

  // Three words, which overlap unless the name is long, cover most spellings without a loop.
  private final int secondAt;
  private final int lastAt;
  private final long first;
  private final long second;
  private final long last;
  private final long mask;

  MemberName(Bytes name, int field) {
    this.text = Bytes.of(name.toArray());
    this.field = field;
    spelling = spell(name);
    lastAt = Math.max(0, spelling.length - Long.BYTES);
    secondAt = Math.min(Long.BYTES, lastAt);
    first = LittleEndian.getUpToLong(spelling, 0, spelling.length);
    second = LittleEndian.getUpToLong(spelling, secondAt, spelling.length);
    last = LittleEndian.getUpToLong(spelling, lastAt, spelling.length);
    mask = -1L >>> (Byte.SIZE * Math.max(0, Long.BYTES - spelling.length));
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
    if (spelling.length > end - at || at > bytes.length - Long.BYTES) {
      return false;
    }
    long difference =
        (LittleEndian.getLong(bytes, at) ^ first)
            | (LittleEndian.getLong(bytes, at + secondAt) ^ second)
            | (LittleEndian.getLong(bytes, at + lastAt) ^ last);
    if ((difference & mask) != 0) {
      return false;
    }
    for (int i = 2 * Long.BYTES; i < lastAt; i += Long.BYTES) {
      if (LittleEndian.getLong(bytes, at + i) != LittleEndian.getLong(spelling, i)) {
        return false;
      }
    }
    return true;
  }
}
