package dev.millrace.internal.row;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.LittleEndian;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A flyweight over the bytes of a row, a struct, an array or a map. The layout is part of the
 * checkpoint format:
 *
 * <pre>
 *   | variable-length data | n slots of 8 bytes | n tags of 1 byte | n, 4 bytes |
 * </pre>
 *
 * A tag says whether its slot is NULL (and zero), holds the value, or holds the offset (high half)
 * and length (low half) of its data. So a field can be copied without knowing its type. The count
 * comes last so that an array can be written before its length is known.
 */
public final class Row {
  static final byte NULL = 0;
  static final byte FIXED = 1;
  static final byte VARIABLE = 2;
  static final int BYTES_PER_FIELD = Long.BYTES + 1;

  private final Bytes bytes = new Bytes();
  private int size;
  private int slotsAt;
  private int tagsAt;

  public Row wrap(byte[] array, int offset, int length) {
    return wrap(array, offset, length, LittleEndian.getInt(array, offset + length - Integer.BYTES));
  }

  Row wrap(byte[] array, int offset, int length, int count) {
    bytes.wrap(array, offset, length);
    size = count;
    tagsAt = offset + length - Integer.BYTES - size;
    slotsAt = tagsAt - size * Long.BYTES;
    return this;
  }

  public Row wrap(Bytes encoded) {
    return wrap(encoded.array(), encoded.offset(), encoded.length());
  }

  /** The whole encoding, which can be copied anywhere. */
  public Bytes bytes() {
    return bytes;
  }

  /** A row over its own copy of the bytes. */
  public Row copy() {
    return new Row().wrap(Bytes.of(bytes.toArray()));
  }

  /** Fields of a struct, elements of an array, or twice the entries of a map. */
  public int size() {
    return size;
  }

  public boolean isNull(int index) {
    return tag(index) == NULL;
  }

  /** Whether the field is not NULL, and is all in its slot. */
  public boolean isFixed(int index) {
    return tag(index) == FIXED;
  }

  /** Changes a field that {@link #isFixed}. Only for whoever owns the bytes. */
  public void overwrite(int index, long value) {
    LittleEndian.putLong(bytes.array(), slotsAt + index * Long.BYTES, value);
  }

  public boolean hasNull() {
    for (int i = 0; i < size; i++) {
      if (isNull(i)) {
        return true;
      }
    }
    return false;
  }

  public boolean getBoolean(int index) {
    return getLong(index) != 0;
  }

  public int getInt(int index) {
    return (int) getLong(index);
  }

  /** Also reads any value that is carried as an int; a NULL reads as 0. */
  public long getLong(int index) {
    return LittleEndian.getLong(bytes.array(), slotsAt + index * Long.BYTES);
  }

  public float getFloat(int index) {
    return Float.intBitsToFloat(getInt(index));
  }

  public double getDouble(int index) {
    return Double.longBitsToDouble(getLong(index));
  }

  public Bytes getBytes(int index, Bytes into) {
    long slot = getLong(index);
    return into.wrap(bytes.array(), dataAt(slot), (int) slot);
  }

  public Row getRow(int index, Row into) {
    long slot = getLong(index);
    return into.wrap(bytes.array(), dataAt(slot), (int) slot);
  }

  /** The scale is the type's: a row stores only the digits. */
  public Decimal getDecimal(int index, int scale, Decimal into) {
    long slot = getLong(index);
    return tag(index) == VARIABLE
        ? into.set(new BigInteger(bytes.array(), dataAt(slot), (int) slot), scale)
        : into.set(slot, scale);
  }

  /** The field, whatever its type; null when it is NULL. */
  public @Nullable Value get(int index, Value into) {
    long slot = getLong(index);
    return switch (tag(index)) {
      case NULL -> null;
      case FIXED -> into.setLong(slot);
      default -> into.setBytes(bytes.array(), dataAt(slot), (int) slot);
    };
  }

  byte tag(int index) {
    return bytes.array()[tagsAt + index];
  }

  int dataAt(long slot) {
    return bytes.offset() + (int) (slot >>> 32);
  }
}
