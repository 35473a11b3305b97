package dev.millrace.internal.changelog;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.state.StoredKey;
import org.jspecify.annotations.Nullable;

/**
 * The layout of one change, in memory and in files.
 *
 * <pre>
 * | key length | value length, or -1 for a deletion | stored key | value |
 * </pre>
 */
public final class Records {
  public static final int HEADER_BYTES = 8;

  private Records() {}

  static void append(BytesBuilder target, Bytes storedKey, @Nullable Bytes value) {
    target.putInt(storedKey.length()).putInt(value == null ? -1 : value.length()).append(storedKey);
    if (value != null) {
      target.append(value);
    }
  }

  static int group(byte[] array, int at) {
    return StoredKey.group(array, at + HEADER_BYTES);
  }

  static Bytes key(byte[] array, int at, Bytes view) {
    return view.wrap(array, at + HEADER_BYTES, LittleEndian.getInt(array, at));
  }

  static Bytes value(byte[] array, int at, Bytes view) {
    return view.wrap(
        array, at + HEADER_BYTES + LittleEndian.getInt(array, at), valueLength(array, at));
  }

  static boolean isDeletion(byte[] array, int at) {
    return valueLength(array, at) < 0;
  }

  static int length(byte[] array, int at) {
    return HEADER_BYTES + LittleEndian.getInt(array, at) + Math.max(0, valueLength(array, at));
  }

  private static int valueLength(byte[] array, int at) {
    return LittleEndian.getInt(array, at + Integer.BYTES);
  }
}
