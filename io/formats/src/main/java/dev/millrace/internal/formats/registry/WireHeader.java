package dev.millrace.internal.formats.registry;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;

/** What precedes a record in Confluent's wire format: a zero byte and a big-endian schema id. */
public final class WireHeader {
  public static final int LENGTH = 5;

  private WireHeader() {}

  /** Whether the record could start with a header; unframed bytes may look so by chance. */
  public static boolean isPresent(Bytes record) {
    return record.length() >= LENGTH && record.byteAt(0) == 0;
  }

  /** Throws {@link BadFrame} if there is no header. */
  public static int schemaId(Bytes record) {
    if (!isPresent(record)) {
      throw new BadFrame(
          "it does not start with the header of Confluent's wire format, a zero byte and a 4-byte schema id");
    }
    int id = 0;
    for (int i = 1; i < LENGTH; i++) {
      id = (id << Byte.SIZE) | Byte.toUnsignedInt(record.byteAt(i));
    }
    return id;
  }

  public static BytesBuilder append(BytesBuilder out, int schemaId) {
    return out.append((byte) 0).putInt(Integer.reverseBytes(schemaId));
  }
}
