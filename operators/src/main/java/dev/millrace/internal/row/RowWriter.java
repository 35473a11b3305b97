package dev.millrace.internal.row;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Builds one {@link Row} at a time in a buffer of its own. Fields start as NULL and may be set in
 * any order. To append to an array, set the field that {@link #add} returns.
 */
public final class RowWriter {
  /** Up to this many fields are cleared and copied as a block, which costs less than a loop. */
  private static final int NARROW = 4;

  private final BytesBuilder data = new BytesBuilder();
  private final Row row = new Row();

  /** That of a NULL field is zero. */
  private long[] slots = new long[8];

  private byte[] tags = new byte[8];
  private int size;

  /** Starts a row of NULLs, which ends the life of the previous one. */
  public RowWriter start(int fieldCount) {
    data.clear();
    if (fieldCount > slots.length) {
      grow(fieldCount);
    }
    size = fieldCount;
    if (fieldCount <= NARROW) {
      slots[3] = 0;
      slots[2] = 0;
      slots[1] = 0;
      slots[0] = 0;
      LittleEndian.putInt(tags, 0, Row.NULL);
    } else {
      for (int i = 0; i < fieldCount; i++) {
        setNull(i);
      }
    }
    return this;
  }

  /** Appends a NULL field and returns its index. */
  public int add() {
    if (size == slots.length) {
      grow(size + 1);
    }
    setNull(size);
    return size++;
  }

  public int size() {
    return size;
  }

  public RowWriter setNull(int index) {
    slots[index] = 0;
    tags[index] = Row.NULL;
    return this;
  }

  public RowWriter setBoolean(int index, boolean value) {
    return setLong(index, value ? 1 : 0);
  }

  public RowWriter setInt(int index, int value) {
    return setLong(index, value);
  }

  public RowWriter setLong(int index, long value) {
    slots[index] = value;
    tags[index] = Row.FIXED;
    return this;
  }

  public RowWriter setFloat(int index, float value) {
    return setLong(index, Float.floatToRawIntBits(value));
  }

  public RowWriter setDouble(int index, double value) {
    return setLong(index, Double.doubleToRawLongBits(value));
  }

  /** The value must already have the scale of the field's type. */
  public RowWriter setDecimal(int index, Decimal value) {
    return value.isCompact()
        ? setLong(index, value.unscaledLong())
        : setBytes(index, Bytes.of(value.unscaledValue().toByteArray()));
  }

  public RowWriter setBytes(int index, byte[] array, int offset, int length) {
    int from = data.length();
    data.append(array, offset, length);
    return setAppended(index, from);
  }

  public RowWriter setBytes(int index, Bytes value) {
    return setBytes(index, value.array(), value.offset(), value.length());
  }

  public RowWriter setRow(int index, Row value) {
    return setBytes(index, value.bytes());
  }

  public RowWriter set(int index, @Nullable Value value) {
    if (value == null) {
      return setNull(index);
    }
    return value.isFixed() ? setLong(index, value.getLong()) : setBytes(index, value.getBytes());
  }

  /** The buffer of variable-length data, for writing a value in place; see {@link #setAppended}. */
  public BytesBuilder data() {
    return data;
  }

  /**
   * Sets the field to what has been appended to {@link #data} since its length was {@code from}.
   */
  public RowWriter setAppended(int index, int from) {
    slots[index] = (long) from << 32 | (data.length() - from);
    tags[index] = Row.VARIABLE;
    return this;
  }

  /** Copies a field of any type. */
  public RowWriter copy(int index, Row source, int sourceIndex) {
    long slot = source.getLong(sourceIndex);
    byte tag = source.tag(sourceIndex);
    if (tag == Row.VARIABLE) {
      return setBytes(index, source.bytes().array(), source.dataAt(slot), (int) slot);
    }
    slots[index] = slot;
    tags[index] = tag;
    return this;
  }

  /** Appends every field of the source. */
  public RowWriter addAll(Row source) {
    for (int i = 0; i < source.size(); i++) {
      copy(add(), source, i);
    }
    return this;
  }

  /** Appends every field of the source, in the order of these positions. */
  public RowWriter addAll(Row source, int[] order) {
    for (int i = 0; i < source.size(); i++) {
      copy(add(), source, order[i]);
    }
    return this;
  }

  public void swap(int first, int second) {
    long slot = slots[first];
    byte tag = tags[first];
    slots[first] = slots[second];
    tags[first] = tags[second];
    slots[second] = slot;
    tags[second] = tag;
  }

  /** The row, valid until the next {@link #start}. */
  public Row finish() {
    int count = size;
    int slotsAt = data.length();
    byte[] array =
        data.reserve((long) Math.max(count, NARROW) * Row.BYTES_PER_FIELD + Integer.BYTES);
    int tagsAt = slotsAt + count * Long.BYTES;
    if (count <= NARROW) { // What is too much is overwritten, or lies past the row's end.
      LittleEndian.putLong(array, slotsAt + 3 * Long.BYTES, slots[3]);
      LittleEndian.putLong(array, slotsAt + 2 * Long.BYTES, slots[2]);
      LittleEndian.putLong(array, slotsAt + Long.BYTES, slots[1]);
      LittleEndian.putLong(array, slotsAt, slots[0]);
      LittleEndian.putInt(array, tagsAt, LittleEndian.getInt(tags, 0));
    } else {
      for (int i = 0; i < count; i++) {
        LittleEndian.putLong(array, slotsAt + i * Long.BYTES, slots[i]);
        array[tagsAt + i] = tags[i];
      }
    }
    LittleEndian.putInt(array, tagsAt + count, count);
    return row.wrap(array, 0, tagsAt + count + Integer.BYTES, count);
  }

  private void grow(int fieldCount) {
    data.reserve((long) fieldCount * Row.BYTES_PER_FIELD); // Refuses a row past the size limit.
    int capacity = Math.max(fieldCount, 2 * slots.length);
    slots = Arrays.copyOf(slots, capacity);
    tags = Arrays.copyOf(tags, capacity);
  }
}
