package dev.millrace.internal.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Numbers inside byte arrays, in the byte order of every stored format. */
public final class LittleEndian {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private LittleEndian() {}

  public static int getInt(byte[] array, int index) {
    return (int) INTS.get(array, index);
  }

  public static long getLong(byte[] array, int index) {
    return (long) LONGS.get(array, index);
  }

  /** The first eight bytes before {@code end}, or as many as there are, followed by zeros. */
  public static long getUpToLong(byte[] array, int index, int end) {
    int missing = Long.BYTES - (end - index);
    if (missing <= 0) {
      return getLong(array, index);
    }
    if (end >= Long.BYTES) { // Two shifts, because one by 64 would shift nothing.
      return getLong(array, end - Long.BYTES) >>> Byte.SIZE >>> (Byte.SIZE * (missing - 1));
    }
    long word = 0;
    for (int at = end - 1; at >= index; at--) {
      word = word << Byte.SIZE | (array[at] & 0xFF);
    }
    return word;
  }

  public static void putInt(byte[] array, int index, int value) {
    INTS.set(array, index, value);
  }

  public static void putLong(byte[] array, int index, long value) {
    LONGS.set(array, index, value);
  }
}
